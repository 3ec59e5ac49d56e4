package report

import (
	"maps"
	"slices"
	"strings"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/personal"
)

// Signed reports whether a sentence holds its writer's id. A very short one would match by chance.
func Signed(sentence, userID string) bool {
	return len(userID) > 3 && strings.Contains(sentence, userID)
}

// inDetail reports whether an aspect's or an opinion's words are part of a personal detail.
func inDetail(source string, span text.Span) bool {
	plain := !strings.ContainsFunc(span.In(source), func(r rune) bool { return r < 'a' || r > 'z' }) // as most are, which spares the search
	return !plain && personal.Near(source, span).Touch(span)
}

// withoutPeople drops the aspects that are mostly someone's name or the like. An aspect's name has
// lost its capitals, so only its mentions can tell.
func (t *Tally) withoutPeople() (dropped map[string]bool) {
	dropped = map[string]bool{}
	for name, a := range t.Scopes[0].Aspects {
		if 2*a.Personal > a.Mentions {
			dropped[name] = true
		}
	}
	for _, scope := range t.Scopes {
		maps.DeleteFunc(scope.Aspects, func(name string, _ *aspectTally) bool { return dropped[name] })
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
