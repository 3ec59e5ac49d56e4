package report

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/personal"
)

// quoteBytes is about how long a quote may be.
const quoteBytes = 220

// Quote is a reviewer's words, with any personal details masked.
type Quote struct {
	Parts  []Part  `json:"parts"`
	Item   string  `json:"item,omitempty"`
	Rating float64 `json:"rating,omitempty"`
	Month  string  `json:"month,omitempty"`
}

// Part is a stretch of a quote that is shown in one way.
type Part struct {
	Text      string  `json:"t"`
	Role      string  `json:"r,omitempty"` // AspectRole, OpinionRole or empty
	Attention float64 `json:"a,omitempty"` // from 0 to 1
}

// The roles of a Part.
const (
	AspectRole  = "aspect"
	OpinionRole = "opinion"
)

// Mark is a span of a review to highlight.
type Mark struct {
	text.Span
	Role      string
	Attention float64
}

// NewQuote cuts a sentence out of a review. A long one is shortened to the words around its marks.
func NewQuote(review string, sentence text.Span, marks ...Mark) Quote {
	marks = slices.DeleteFunc(slices.Clone(marks), Mark.Empty)
	slices.SortFunc(marks, func(a, b Mark) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	window := shorten(review, sentence, marks)
	details := personal.Near(review, window)

	var q Quote
	if window.Start > sentence.Start {
		q.add(Part{Text: "…"})
	}
	at := window.Start
	for _, mark := range marks {
		if mark.Start = max(mark.Start, at); mark.Empty() || mark.End > window.End || details.Touch(mark.Span) {
			continue
		}
		q.add(Part{Text: details.Mask(review, text.Span{Start: at, End: mark.Start})})
		q.add(Part{Text: mark.In(review), Role: mark.Role, Attention: mark.Attention})
		at = mark.End
	}
	q.add(Part{Text: details.Mask(review, text.Span{Start: at, End: window.End})})
	if window.End < sentence.End {
		q.add(Part{Text: "…"})
	}
	return q
}

// String returns the quote's words.
func (q Quote) String() string {
	var s strings.Builder
	for _, part := range q.Parts {
		s.WriteString(part.Text)
	}
	return s.String()
}

var gap = regexp.MustCompile(`(?i)(\s|<br ?/?>|</?p>)+`)

// add appends a part as a reader would have seen it on the site: "&#34;" is a quote, "<br />" a space.
func (q *Quote) add(part Part) {
	if strings.ContainsAny(part.Text, "<\t\n\f\r") || strings.Contains(part.Text, "  ") { // the expression is slow
		part.Text = gap.ReplaceAllString(part.Text, " ")
	}
	part.Text = strings.Clone(html.UnescapeString(part.Text)) // a quote outlives its review
	plain := func(p Part) bool { return p.Role == "" && p.Attention == 0 }
	switch last := len(q.Parts) - 1; {
	case part.Text == "":
	case last >= 0 && plain(part) && plain(q.Parts[last]):
		q.Parts[last].Text += part.Text
	default:
		q.Parts = append(q.Parts, part)
	}
}

// shorten returns about quoteBytes of a sentence, centred on its marks and cut between words.
func shorten(review string, sentence text.Span, marks []Mark) text.Span {
	if sentence.End-sentence.Start <= quoteBytes {
		return sentence
	}
	first, last := sentence.Start, sentence.Start
	if len(marks) > 0 {
		first = max(first, marks[0].Start)
		last = min(max(first, marks[len(marks)-1].End), first+quoteBytes, sentence.End)
	}
	start := max(sentence.Start, min((first+last-quoteBytes)/2, sentence.End-quoteBytes))
	end := start + quoteBytes
	if space := strings.IndexFunc(review[start:first], unicode.IsSpace); start > sentence.Start && space >= 0 {
		start += int32(space)
	}
	if space := strings.LastIndexFunc(review[min(last, end):end], unicode.IsSpace); end < sentence.End && space >= 0 {
		end = last + int32(space)
	}
	for start < end && (!utf8.RuneStart(review[start]) || review[start] == ' ') {
		start++
	}
	for end > start && int(end) < len(review) && !utf8.RuneStart(review[end]) {
		end--
	}
	return text.Span{Start: start, End: end}
}
