package suaex

import (
	"cmp"
	"slices"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/nlp/text"
)

// Table is a fitted model.
type Table struct {
	Categories []Category
	Words      []string
	Similarity []float32 // [words, categories]

	// The paper's method pools the similarities. The default one adds up votes, among the categories that pass the gate.
	Attribution Attribution
	Votes       []float32 // [words, categories]
	Bias        []float32 // [categories]
	Gate        Gate
}

// Sorter applies a table. It is safe for concurrent use.
type Sorter struct {
	Table
	threshold float32
	index     map[string]int
}

// Sorter returns a sorter that gives no category where the score is under the threshold.
func (t Table) Sorter(threshold float64) *Sorter {
	s := &Sorter{Table: t, threshold: float32(threshold), index: make(map[string]int, len(t.Words))}
	for w, word := range t.Words {
		s.index[word] = w
	}
	return s
}

// Label is what a sentence is about: the paper's Output 2.
type Label struct {
	Category string  // empty for none
	Score    float32 // of the best category, from 0 to 1, even when it is too low to be given
	Term     Term
	Pairs    []string // each pair's category, empty for none
}

// Pair is the spans of an aspect and of an opinion on it. The aspect is empty for the item itself.
type Pair struct{ Aspect, Opinion text.Span }

// Sort labels a sentence and its pairs. A pair goes by its own words first, so "good food, rude waiter" gives two
// categories. Pairs whose words say too little take the sentence's, unless another pair accounts for it.
func (s *Sorter) Sort(sentence text.Sentence, pairs ...Pair) Label {
	label := Label{Pairs: make([]string, len(pairs))}
	if len(s.Categories) == 0 {
		return label
	}
	rows := s.rows(Words(sentence))
	scores := s.scores(rows)
	var k int
	if k, label.Score = s.choose(sentence.Tokens, rows, scores); label.Score >= s.threshold {
		label.Category, label.Term = s.Categories[k].Name, s.term(sentence, rows, k)
	}
	for i, pair := range pairs {
		label.Pairs[i] = s.pairCategory(sentence, scores, pair)
	}
	if !slices.Contains(label.Pairs, label.Category) {
		for i, own := range label.Pairs {
			label.Pairs[i] = cmp.Or(own, label.Category)
		}
	}
	return label
}

// The weights of a pair's opinion and sentence in its category, beside 1 for its aspect.
const opinionWeight, sentenceWeight = 0.5, 0.25

func (s *Sorter) pairCategory(sentence text.Sentence, sentenceScores []float32, pair Pair) string {
	aspect, opinion := s.rows(Words(within(sentence, pair.Aspect))), s.rows(Words(within(sentence, pair.Opinion)))
	scores := s.scores(aspect)
	addScaled(scores, opinionWeight, s.scores(opinion))
	addScaled(scores, sentenceWeight, sentenceScores)
	if k, score := s.choose(within(sentence, pair.Aspect, pair.Opinion).Tokens, slices.Concat(aspect, opinion), scores); score >= s.threshold {
		return s.Categories[k].Name
	}
	return ""
}

// unknown is the row of a word that the table lacks. Its similarities are 0.
const unknown = -1

func (s *Sorter) rows(words []string) []int {
	rows := make([]int, len(words))
	for i, word := range words {
		w, known := s.index[word]
		if rows[i] = w; !known {
			rows[i] = unknown
		}
	}
	return rows
}

// within returns the part of a sentence that lies in any of the spans.
func within(sentence text.Sentence, spans ...text.Span) (inside text.Sentence) {
	for _, token := range sentence.Tokens {
		if slices.ContainsFunc(spans, func(span text.Span) bool { return !span.Empty() && token.Overlaps(span) }) {
			inside.Tokens = append(inside.Tokens, token)
		}
	}
	return inside
}

// similarities returns each word's similarity to category k.
func (s *Sorter) similarities(rows []int, k int) []float32 {
	values := make([]float32, len(rows))
	for i, w := range rows {
		if w != unknown {
			values[i] = s.Similarity[w*len(s.Categories)+k]
		}
	}
	return values
}

// scores rates each category for some words.
func (s *Sorter) scores(rows []int) []float32 {
	scores := make([]float32, len(s.Categories))
	if s.Attribution != "" {
		for k := range scores {
			scores[k] = s.Attribution.pool(s.similarities(rows, k))
		}
		return scores
	}
	copy(scores, s.Bias)
	words := bagOf(rows)
	for _, w := range words {
		if w != unknown {
			addScaled(scores, words.weight(), s.Votes[w*len(scores):][:len(scores)])
		}
	}
	return scores
}

func (a Attribution) pool(similarities []float32) float32 {
	switch {
	case len(similarities) == 0:
		return 0
	case a == Maximum:
		return slices.Max(similarities)
	case a == Attention:
		return vek32.Dot(attention(similarities), similarities)
	}
	return vek32.Mean(similarities)
}

// closestWeight is what a category's closest word counts for beside the votes: one "view" outweighs much small talk.
const closestWeight = 1.5

// choose returns the best category and its score: the gate's, or by the paper's method the similarity of its closest word.
func (s *Sorter) choose(tokens text.Tokens, rows []int, scores []float32) (int, float32) {
	closest := make([]float32, len(scores))
	for _, w := range rows {
		if w != unknown {
			for k := range closest {
				closest[k] = max(closest[k], s.Similarity[w*len(closest)+k])
			}
		}
	}
	if s.Attribution != "" {
		k := argmax(scores)
		return k, min(1, closest[k])
	}
	gate := s.Gate.scores(tokens, rows)
	best, standing := argmax(gate), slices.Clone(scores)
	addScaled(standing, closestWeight, closest)
	for k, score := range gate {
		if score >= s.threshold && standing[k] > standing[best] {
			best = k
		}
	}
	return best, gate[best]
}
