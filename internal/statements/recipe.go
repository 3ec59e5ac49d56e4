package statements

import (
	"aspectmill/internal/nlp/language"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/statements/labels"
)

// Recipe is what a training learns from. The same recipe gives the same weights on the same kind of processor.
type Recipe struct {
	Labelled     []labels.Clause
	Unlabelled   []Rated
	Multilingual bool // train the heads for other languages, into the shipped model's space
	Epochs       int
	Seed         uint64
	Cache        string // a folder for the teachers' outputs
}

// Rated is a review with no labels. Its stars are a weak hint at the tone of its clauses; 0 means none.
type Rated struct {
	Text  string
	Stars float64
}

// Cut returns the clauses of a text, whether they are statements or not.
func Cut(review string) (spans []text.Span) {
	doc := text.Segment(review)
	language.Of(doc)
	text.Parse(doc.Only(false))
	for _, clause := range clauses(doc) {
		spans = append(spans, clause.Span)
	}
	return spans
}
