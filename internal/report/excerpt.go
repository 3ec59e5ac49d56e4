package report

import (
	"strings"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/personal"
)

// excerpt is a copy of just enough of a review to quote it. Most are soon displaced by better ones,
// so only the last are kept as quotes.
type excerpt struct {
	Text     string
	Sentence text.Span
	Marks    []Mark

	Item   string
	Rating float64
	Month  int // 0 for none
}

func newExcerpt(r *Review, source string, sentence text.Span, marks ...Mark) *excerpt {
	around := marks[len(marks)-1].Span
	from := max(0, max(sentence.Start, around.Start-2*quoteBytes)-personal.Reach)
	to := min(int32(len(source)), min(sentence.End, around.Start+2*quoteBytes)+personal.Reach)
	shift := func(s text.Span) text.Span {
		return text.Span{Start: min(max(s.Start, from), to) - from, End: min(max(s.End, from), to) - from}
	}
	for i := range marks {
		marks[i].Span = shift(marks[i].Span)
	}
	e := &excerpt{Text: strings.Clone(source[from:to]), Sentence: shift(sentence), Marks: marks, Item: itemName(r.ItemName, r.ItemID)}
	if r.Rating != nil {
		e.Rating = *r.Rating
	}
	if !r.Time.IsZero() {
		e.Month = monthOf(r.Time)
	}
	return e
}

// quotable reports whether the excerpt gives away neither its writer nor anyone else.
func (e *excerpt) quotable(userID string) bool {
	return !Signed(e.Sentence.In(e.Text), userID) && personal.Near(e.Text, e.Sentence).Quotable()
}

func (e *excerpt) quote() Quote {
	quote := NewQuote(e.Text, e.Sentence, e.Marks...)
	if quote.Item, quote.Rating = e.Item, e.Rating; e.Month != 0 {
		quote.Month = monthName(e.Month)
	}
	return quote
}
