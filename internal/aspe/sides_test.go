package aspe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/nlp/text"
)

func TestASideIsEvidence(t *testing.T) {
	settings := DefaultSettings()
	settings.Extractor = Rules
	model := Fit(Counts{}, settings)
	for _, c := range []struct{ pros, cons, want string }{
		{"Pension", "Parking", "pension positive; parking negative"},
		{"Pay", "Old vans and rude managers", "pay positive; van negative; manager negative"},
		{"Location, staff and breakfast", "No parking", "location positive; staff positive; breakfast positive; parking negative"},
		{"Cheap beer", "Long hours", "beer positive; hour negative"},
		{"Small classes", "Better coffee", "class positive; coffee negative"},
		{"Free parking", "Lack of training.", "parking positive; training negative"},
		{"Team spirit", "Nothing major", "team spirit positive"},
		{"Everything", "No real cons", "ItemTok positive"},
		{"The pool, although the towels were awful.", "The garden was lovely.", "towel negative; garden positive"},
		{"We arrived on Monday.", "I have worked here for years.", ""},
	} {
		doc := text.Analyze(c.pros + "\n\n" + c.cons)
		split := int32(len(c.pros))
		sections := []Section{{text.Span{End: split}, Positive}, {text.Span{Start: split + 2, End: int32(len(doc.Text))}, Negative}}
		candidates := WithSides(doc, Candidates(doc), sections, Rules)
		var got []string
		for _, pair := range model.Pairs(candidates) {
			got = append(got, fmt.Sprint(pair.Name, " ", pair.Polarity))
			assert.Equal(t, pair.Opinion, strings.ToLower(pair.OpinionSpan.In(doc.Text)))
		}
		assert.Equal(t, c.want, strings.Join(got, "; "), doc.Text)
		assert.Equal(t, candidates, WithSides(doc, candidates, sections, Rules), "a second pass changes nothing")
	}
}
