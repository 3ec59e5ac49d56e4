package serve

import (
	"slices"
	"sort"
)

// HasReviewed reports whether a user has reviewed the item.
func (p *Profile) HasReviewed(item string) bool {
	_, found := slices.BinarySearch(p.Reviewed, item)
	return found
}

// Recommendation is an item for a user, and why.
type Recommendation struct {
	Prediction
	Rank        int      `json:"rank"` // from 1
	ItemName    string   `json:"item_name,omitempty"`
	ItemReviews int32    `json:"item_reviews"`
	Reasons     []Reason `json:"reasons"` // the weightiest that reviewers bear out, for the item and against it
	// Praised is the aspect that most reviewers praise, where there are no reasons: a fact, not a part of the rating.
	Praised *Reason `json:"praised,omitempty"`
}

// Justify gives a recommended item its reasons.
func (m *Model) Justify(user, item Owner, rank int) Recommendation {
	const most = 3
	r := Recommendation{
		Prediction: m.Predict(user.Profile, item.Profile), Rank: rank, ItemName: item.Name, ItemReviews: item.Reviews,
		Reasons: m.reasons(user, item, most, Reason.Supported),
	}
	if len(r.Reasons) == 0 {
		liked := m.reasons(user, item, len(m.Aspects), func(r Reason) bool { return r.Item.Praise > r.Item.Complaints && !IsWhole(r.Aspect) })
		if len(liked) > 0 {
			r.Praised = new(slices.MaxFunc(liked, func(a, b Reason) int { return int(a.Item.Praise - b.Item.Praise) }))
		}
	}
	return r
}

// Recommend returns the top items that the user has not reviewed, the best first.
func (m *Model) Recommend(user *Profile, items []*Profile, top int) []*Profile {
	var best []*Profile
	var stars []float64
	for _, item := range items {
		s := m.Unclamped(user, item)
		if len(best) == top && (top == 0 || s < stars[top-1]) || user.HasReviewed(item.ID) {
			continue
		}
		at := sort.Search(len(best), func(i int) bool { return stars[i] < s || stars[i] == s && best[i].ID > item.ID })
		kept := min(len(best)+1, top)
		best, stars = slices.Insert(best, at, item)[:kept], slices.Insert(stars, at, s)[:kept]
	}
	return best
}
