package report

import (
	"cmp"
	"strings"
	"time"

	"aspectmill/internal/aspe"
	"aspectmill/internal/personal"
)

const maxChanges = 30

// watched is a change, and the review that will give it a quote.
type watched struct {
	Change
	example string
}

// AddChange offers a row of the changes table, whose period is two dates, as "2024-06-01/2024-06-30".
// Offer the surest first, and all before NewDetails.
func (o *Outline) AddChange(c Change, exampleReviewID string) {
	if len(o.changes) == maxChanges || personal.In(c.Aspect) {
		return
	}
	from, _, _ := strings.Cut(c.Period, "/")
	if day, err := time.Parse(time.DateOnly, from); err == nil {
		c.Period = day.Format("since 2 Jan 2006")
	}
	o.changes = append(o.changes, watched{c, exampleReviewID})
}

// changeCounts is what the reviews add to a change: its months, and its example's words.
type changeCounts struct {
	Reviews, Holding []int // by month: the item's reviews, and those that hold the opinion
	ItemName         string
	Quote            *excerpt
}

func (t *changeCounts) add(c *watched, r *Review, month int) {
	polarity := aspe.Negative
	if c.Praise {
		polarity = aspe.Positive
	}
	holding, best := 0, shortlist[*excerpt]{}
	for i := range r.Pairs {
		if r.Pairs[i].Name != c.Aspect || r.Pairs[i].Polarity() != polarity {
			continue
		}
		holding = 1
		if r.ID == c.example {
			m := newMention(r, i, nil)
			m.offerTo(&best, 1, "")
		}
	}
	countMonth(&t.Reviews, month, 1)
	countMonth(&t.Holding, month, holding)
	if r.ID == c.example {
		t.ItemName, t.Quote = r.ItemName, cmp.Or(best.values()...)
	}
}

func (t *changeCounts) merge(other changeCounts) {
	mergeMonths(&t.Reviews, other.Reviews)
	mergeMonths(&t.Holding, other.Holding)
	t.ItemName, t.Quote = cmp.Or(t.ItemName, other.ItemName), cmp.Or(t.Quote, other.Quote)
}

func (t *changeCounts) complete(c Change) Change {
	c.Reviews, c.Holding = t.Reviews, t.Holding
	if c.ItemID != "" {
		c.ItemName = itemName(t.ItemName, c.ItemID)
	}
	if t.Quote != nil {
		c.Quotes = []Quote{t.Quote.quote()}
	}
	return c
}
