package apre

import (
	"cmp"
	"slices"

	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
)

// ReviewInfo is who wrote a review, of what, and its sentences worth quoting.
type ReviewInfo struct {
	ReviewID, User, Item, ItemName string
	Stars                          float32 // 0 if it gave none
	Quotes                         []serve.Quote
}

// ID returns the review's user or item.
func (r *ReviewInfo) ID(side ratings.Side) string { return [2]string{r.User, r.Item}[side] }

// Evidence is what a review brings to its user's and its item's profile.
type Evidence struct {
	ReviewInfo
	Review
}

// bestQuotes keeps the two best quotes of each aspect and polarity, the better first.
func bestQuotes(evidence []*Evidence) []serve.Quote {
	const most = 2
	var all, best []serve.Quote
	for i := range evidence {
		all = append(all, evidence[i].Quotes...)
	}
	slices.SortStableFunc(all, func(a, b serve.Quote) int {
		return cmp.Or(cmp.Compare(a.Aspect, b.Aspect), cmp.Compare(a.Polarity, b.Polarity), cmp.Compare(b.Rank, a.Rank))
	})
	first := 0 // of those in best that are alike
	for _, quote := range all {
		if len(best) > 0 && (quote.Aspect != best[first].Aspect || quote.Polarity != best[first].Polarity) {
			first = len(best)
		}
		if alike := best[first:]; len(alike) < most && !slices.ContainsFunc(alike, func(q serve.Quote) bool { return q.Text == quote.Text }) {
			best = append(best, quote)
		}
	}
	return best
}
