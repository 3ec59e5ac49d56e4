package report

import (
	"math"
	"strings"

	"aspectmill/internal/text"
)

const (
	maxCategories    = 60
	categoryExamples = 3
	categoryTerms    = 8
)

// Sentence is a sentence that has a category.
type Sentence struct {
	Source   string // the review's text, or its title
	Span     text.Span
	Category string
	Term     string // the word that decided it
	Score    float32
}

// offerSentences keeps the surest sentences of each category that can be read at a glance.
func (b *Builder) offerSentences(r *Review) {
	const shortest, longest = 45, 130
	for i, s := range r.Sentences {
		words := s.Span.In(s.Source)
		if len(words) > quoteBytes || signed(words, r.UserID) {
			continue
		}
		best := b.examples[s.Category]
		if best == nil {
			best = &shortlist[*excerpt]{}
			b.examples[strings.Clone(s.Category)] = best
		}
		length := float64(len(words))
		best.offer(categoryExamples, rank{float64(s.Score) * min(1, length/shortest, longest/length), tieBreak(r.ID, i)}, s.Term, func() *excerpt {
			e := newExcerpt(s.Source, s.Span, Mark{Span: s.Span})
			e.sign(r, b.census)
			return e
		})
	}
}

// AddCategory adds a category, with its terms the commonest first. shade gives the attention that the
// words of one of its sentences drew. Call it after the last Add.
func (b *Builder) AddCategory(c Category, shade func(sentence string) []Mark) {
	if len(b.categories) == maxCategories {
		return
	}
	c.Terms = maskCounts(firstOf(c.Terms, categoryTerms))
	if best := b.examples[c.Name]; best != nil {
		for _, e := range best.values() {
			e.marks = shade(e.sentence.In(e.text))
			for i := range e.marks {
				mark := &e.marks[i]
				mark.Start, mark.End = mark.Start+e.sentence.Start, mark.End+e.sentence.Start
				mark.Attention = math.Round(100*max(0, mark.Attention)) / 100
			}
			c.Examples = append(c.Examples, e.quote())
		}
	}
	b.categories = append(b.categories, c)
}

// AddItemCategory adds a row of item_categories.
func (b *Builder) AddItemCategory(itemID string, c ItemCategory) {
	if item := b.items[itemID]; item != nil && c.Positive+c.Negative > 0 {
		item.categories = append(item.categories, c)
	}
}
