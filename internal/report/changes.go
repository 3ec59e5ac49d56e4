package report

import (
	"cmp"
	"strings"
	"time"

	"aspectmill/internal/aspe"
)

const maxChanges = 30

// AddChange offers a row of the changes table, whose period is two dates, as "2024-06-01/2024-06-30".
// Offer the surest first, and all before NewTally.
func (b *Brief) AddChange(c Change, exampleReviewID string) {
	if len(b.changes) == maxChanges {
		return
	}
	c.Aspect = Mask(c.Aspect)
	from, _, _ := strings.Cut(c.Period, "/")
	if day, err := time.Parse(time.DateOnly, from); err == nil {
		c.Period = day.Format("since 2 Jan 2006")
	}
	b.examples[exampleReviewID] = append(b.examples[exampleReviewID], len(b.changes))
	b.changes = append(b.changes, c)
}

// illustration is what a change takes from the review that is its example.
type illustration struct {
	ItemName string
	Quote    *excerpt
}

func illustrate(c Change, r *Review) illustration {
	polarity := aspe.Negative
	if c.Praise {
		polarity = aspe.Positive
	}
	var best shortlist[*excerpt]
	for index, p := range r.Pairs {
		if m := newMention(r, index); p.Name == c.Aspect && p.Polarity == polarity && !m.signed {
			best.offer(1, m.rank, "", m.excerpt)
		}
	}
	return illustration{r.ItemName, cmp.Or(best.values()...)}
}

func (i illustration) complete(c Change) Change {
	if c.ItemID != "" {
		c.ItemName = itemName(i.ItemName, c.ItemID)
	}
	if i.Quote != nil {
		c.Quotes = []Quote{i.Quote.quote()}
	}
	return c
}
