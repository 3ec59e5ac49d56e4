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
func (t *Details) offerSentences(r *Review) {
	const shortest, longest = 45, 130
	for i, s := range r.Sentences {
		if len(s.Text) > quoteBytes {
			continue
		}
		length, best := float64(len(s.Text)), t.Categories[s.Category]
		place := rank{float64(s.Score) * min(1, length/shortest, longest/length), tieBreak(r.ID, i)}
		best.offer(categoryExamples, place, s.Term, func() *excerpt { return newExcerpt(r, s.Text) })
		t.Categories[s.Category] = best
	}
}

// AddCategory adds a category, with its terms the commonest first, and its examples from the details.
// shade says how strongly to mark each word of one of its sentences.
func (d *Data) AddCategory(c Category, t *Details, shade func(sentence string) []Mark) {
	if len(d.Categories) == maxCategories {
		return
	}
	c.Terms = showable(c.Terms, categoryTerms)
	for _, e := range t.Categories[c.Name].values() {
		e.Marks = shade(e.Text)
		for i := range e.Marks {
			mark := &e.Marks[i]
			mark.Attention = math.Round(100*max(0, mark.Attention)) / 100
		}
		c.Examples = append(c.Examples, e.quote())
	}
	c.Name = personal.Mask(c.Name) // a found one is named after an aspect
	d.Categories = append(d.Categories, c)
}
