package report

import (
	"math"

	"aspectmill/internal/personal"
)

const (
	maxCategories    = 60
	categoryExamples = 3
	categoryTerms    = 8
)

// offerSentences keeps the surest sentences of each category that can be read at a glance.
func (t *Tally) offerSentences(r *Review) {
	const shortest, longest = 45, 130
	for i, s := range r.Sentences {
		words := s.Span.In(s.Source)
		length, best := float64(len(words)), t.Categories[s.Category]
		place := rank{float64(s.Score) * min(1, length/shortest, longest/length), tieBreak(r.ID, i)}
		if len(words) > quoteBytes || !best.wants(categoryExamples, place, s.Term) {
			continue
		}
		if e := newExcerpt(r, s.Source, s.Span, Mark{Span: s.Span}); e.quotable(r.UserID) {
			best.offer(categoryExamples, place, s.Term, func() *excerpt { return e })
		}
		t.Categories[s.Category] = best
	}
}

// AddCategory adds a category, with its terms the commonest first, and its examples from the tally.
// shade says how strongly to mark each word of one of its sentences.
func (d *Data) AddCategory(c Category, t *Tally, shade func(sentence string) []Mark) {
	if len(d.Categories) == maxCategories {
		return
	}
	c.Terms = showable(c.Terms, categoryTerms)
	for _, e := range t.Categories[c.Name].values() {
		e.Marks = shade(e.Sentence.In(e.Text))
		for i := range e.Marks {
			mark := &e.Marks[i]
			mark.Start, mark.End = mark.Start+e.Sentence.Start, mark.End+e.Sentence.Start
			mark.Attention = math.Round(100*max(0, mark.Attention)) / 100
		}
		c.Examples = append(c.Examples, e.quote())
	}
	c.Name = personal.Mask(c.Name) // a found one is named after an aspect
	d.Categories = append(d.Categories, c)
}
