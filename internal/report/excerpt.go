package report

import (
	"strings"

	"aspectmill/internal/nlp/text"
)

// excerpt is a sentence that may be quoted. Most are soon displaced by better ones, so only the last become quotes.
type excerpt struct {
	Text  string
	Marks []Mark

	Item   string
	Rating float64
	Month  int // 0 for none
}

func newExcerpt(r *Review, sentence string, marks ...Mark) *excerpt {
	e := &excerpt{Text: strings.Clone(sentence), Marks: marks, Item: itemName(r.ItemName, r.ItemID)}
	if r.Rating != nil {
		e.Rating = *r.Rating
	}
	if !r.Time.IsZero() {
		e.Month = monthOf(r.Time)
	}
	return e
}

func (e *excerpt) quote() Quote {
	quote := NewQuote(e.Text, text.Span{End: int32(len(e.Text))}, e.Marks...)
	if quote.Item, quote.Rating = e.Item, e.Rating; e.Month != 0 {
		quote.Month = monthName(e.Month)
	}
	return quote
}
