package report

import (
	"maps"
	"slices"
	"strings"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/personal"
)

// Screen knows the personal details in one field of a review.
type Screen struct {
	personal.Details
	source, userID string
}

// NewScreen finds them.
func NewScreen(source, userID string) Screen {
	return Screen{personal.Near(source, text.Span{End: int32(len(source))}), source, userID}
}

// Quotable returns a sentence of the field, or "" if it gives away its writer or anyone else.
// It may still hold a whole e-mail address or phone number, which NewQuote masks.
func (s Screen) Quotable(sentence text.Span) string {
	const longest = 1000 // bytes; not worth keeping for the few words that would be shown
	words := sentence.In(s.source)
	signed := len(s.userID) > 3 && strings.Contains(words, s.userID) // a shorter id would match by chance
	if signed || len(words) > longest {
		return ""
	}
	for _, d := range s.Details {
		if cut := d.Start < sentence.Start || d.End > sentence.End; d.Overlaps(sentence) && (cut || !(personal.Details{d}).Quotable()) {
			return ""
		}
	}
	return words
}

// withoutPeople drops the aspects that are mostly someone's name or the like. An aspect's name has
// lost its capitals, so only its mentions can tell.
func (t *Details) withoutPeople() (dropped map[string]bool) {
	dropped = map[string]bool{}
	for name, a := range t.Scopes[0].Aspects {
		if 2*a.Personal > a.Mentions {
			dropped[name] = true
		}
	}
	for _, scope := range t.Scopes {
		maps.DeleteFunc(scope.Aspects, func(name string, _ *aspectCounts) bool { return dropped[name] })
	}
	return dropped
}

// showable returns the first n counts whose names hold no personal detail.
func showable(counts []Count, n int) (shown []Count) {
	for _, count := range counts {
		if len(shown) < n && !personal.In(count.Name) {
			shown = append(shown, Count{abbreviate(count.Name), count.Count})
		}
	}
	return shown
}

// withoutPeople returns the explanation with labels for any personal details in its aspects' names.
func (e Explanation) withoutPeople() *Explanation {
	e.Aspects = slices.Clone(e.Aspects)
	for i := range e.Aspects {
		e.Aspects[i].Aspect = personal.Mask(e.Aspects[i].Aspect)
	}
	return &e
}
