package suaex

import (
	"slices"
	"strings"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/nlp/wordnet"
)

// Filter picks the reviews of a sub-domain, for training word vectors on: those that mention a keyword.
// An empty filter keeps every review.
type Filter [][]string

// NewFilter takes keywords of one word or several, in any case, singular or plural.
func NewFilter(keywords []string) Filter {
	var filter Filter
	for _, keyword := range keywords {
		if words := strings.Fields(strings.ToLower(keyword)); len(words) > 0 {
			for i, word := range words {
				words[i] = wordnet.Lemma(word, wordnet.Noun)
			}
			filter = append(filter, words)
		}
	}
	return filter
}

// Keeps reports whether the review belongs to the sub-domain.
func (f Filter) Keeps(doc text.Doc) bool {
	for _, keyword := range f {
		for _, sentence := range doc.Sentences {
			for run := sentence.Tokens; len(run) >= len(keyword); run = run[1:] {
				if slices.EqualFunc(run[:len(keyword)], keyword, isFormOf) {
					return true
				}
			}
		}
	}
	return len(f) == 0
}

func isFormOf(token text.Token, word string) bool { return token.Lemma == word || token.Norm == word }
