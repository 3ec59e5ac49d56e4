package report

import (
	"strings"
	"time"

	"aspectmill/internal/aspe"
)

const maxChanges = 30

// watched is a change, and the review that will give it a quote.
type watched struct {
	Change
	example string
}

// AddChange offers a row of the changes table, whose period is two dates, as "2024-06-01/2024-06-30".
// Offer the surest first, and all before the first Add.
func (b *Builder) AddChange(c Change, exampleReviewID string) {
	if len(b.changes) == maxChanges {
		return
	}
	c.ItemName, c.Aspect = b.census.ItemName(c.ItemID), Mask(c.Aspect)
	from, _, _ := strings.Cut(c.Period, "/")
	if day, err := time.Parse(time.DateOnly, from); err == nil {
		c.Period = day.Format("since 2 Jan 2006")
	}
	b.changes = append(b.changes, watched{c, exampleReviewID})
}

// illustrate quotes a review under the changes that it is the example of.
func (b *Builder) illustrate(r *Review) {
	for i := range b.changes {
		w := &b.changes[i]
		if w.example != r.ID {
			continue
		}
		polarity := aspe.Negative
		if w.Praise {
			polarity = aspe.Positive
		}
		var best shortlist[*excerpt]
		for index, p := range r.Pairs {
			if m := newMention(r, index, b.census); p.Name == w.Aspect && p.Polarity == polarity && !m.signed {
				best.offer(1, m.rank, "", m.excerpt)
			}
		}
		for _, e := range best.values() {
			w.Quotes = []Quote{e.quote()}
		}
	}
}
