package treebank

import (
	"math"
	"strings"

	"aspectmill/internal/text"
)

// Scores are percentages of all tokens, punctuation included. As in the CoNLL 2018 shared task,
// a relation is right if its main type is.
type Scores struct {
	Sentences int     `json:"sentences"`
	Tokens    int     `json:"tokens"`
	Tags      float64 `json:"tags"`
	UAS       float64 `json:"uas"` // the head is right
	LAS       float64 `json:"las"` // the head and the relation are right
}

// Score tags and parses the sentences' words, and compares the result with the treebank's.
func Score(models text.Models, gold []Sentence) Scores {
	var tokens, tags, heads, arcs int
	for i, sentence := range models.Reanalyze(Doc(gold)).Sentences {
		for j, token := range sentence.Tokens {
			want := gold[i].Words[j]
			tokens++
			if token.Tag == want.Tag {
				tags++
			}
			if int(token.Head) == want.Head {
				heads++
				if mainType(token.Dep.String()) == mainType(want.Relation) {
					arcs++
				}
			}
		}
	}
	percent := func(n int) float64 { return math.Round(1e4*float64(n)/float64(max(tokens, 1))) / 100 }
	return Scores{len(gold), tokens, percent(tags), percent(heads), percent(arcs)}
}

func mainType(relation string) string {
	main, _, _ := strings.Cut(relation, ":")
	return main
}

// Reviews returns the sentences from the English Web Treebank's genre of that name.
func Reviews(sentences []Sentence) []Sentence {
	var reviews []Sentence
	for _, s := range sentences {
		if s.isReview() {
			reviews = append(reviews, s)
		}
	}
	return reviews
}

func (s Sentence) isReview() bool { return strings.HasPrefix(s.ID, "reviews-") }
