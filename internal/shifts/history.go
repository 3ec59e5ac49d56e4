package shifts

import (
	"cmp"
	"slices"
	"time"
)

// Opinion is one review's view of an aspect, or of a theme.
type Opinion struct {
	Aspect      string
	Complaint   bool
	Quotability float32
}

// bands splits time at the start of each period, latest first.
type bands [len(periodDays) + 1]int64

// Example is a review that shows an opinion, and how well.
type Example struct {
	Review      string
	Quotability float32
}

// Best returns the most quotable of some examples, whatever their order. The zero Example loses to any other.
func Best(examples ...Example) Example {
	return slices.MinFunc(examples, func(a, b Example) int {
		if a.Review == "" || b.Review == "" {
			return cmp.Compare(b.Review, a.Review)
		}
		return cmp.Or(cmp.Compare(b.Quotability, a.Quotability), cmp.Compare(a.Review, b.Review))
	})
}

// sideHistory is the praise of an aspect, or the complaints about it.
type sideHistory struct {
	Reviews  bands
	Examples [len(bands{})]Example
}

type aspectHistory struct{ Praise, Complaints sideHistory }

func (a *aspectHistory) side(complaints bool) *sideHistory {
	if complaints {
		return &a.Complaints
	}
	return &a.Praise
}

type itemHistory struct {
	Reviews bands
	Aspects map[string]*aspectHistory
}

// History counts reviews by item, aspect and age. The order in which they come does not matter.
type History struct {
	End   time.Time
	Items map[string]*itemHistory
}

// NewHistory starts a history whose periods end with the day of the latest review.
func NewHistory(latest time.Time) *History {
	return &History{End: latest.UTC().Truncate(24*time.Hour).AddDate(0, 0, 1)}
}

func (h *History) start(period int) time.Time { return h.End.AddDate(0, 0, -periodDays[period]) }

func (h *History) item(id string) *itemHistory {
	if h.Items == nil {
		h.Items = map[string]*itemHistory{}
	}
	if h.Items[id] == nil {
		h.Items[id] = &itemHistory{Aspects: map[string]*aspectHistory{}}
	}
	return h.Items[id]
}

func (h *itemHistory) aspect(name string) *aspectHistory {
	if h.Aspects[name] == nil {
		h.Aspects[name] = &aspectHistory{}
	}
	return h.Aspects[name]
}

// Add counts a review, unless it is from after the end.
func (h *History) Add(item, review string, at time.Time, opinions []Opinion) {
	if !at.Before(h.End) {
		return
	}
	band := 0
	for band < len(periodDays) && at.Before(h.start(band)) {
		band++
	}
	history := h.item(item)
	history.Reviews[band]++
	counted := map[*sideHistory]bool{}
	for _, opinion := range opinions {
		side := history.aspect(opinion.Aspect).side(opinion.Complaint)
		if !counted[side] {
			counted[side] = true
			side.Reviews[band]++
		}
		side.Examples[band] = Best(side.Examples[band], Example{review, opinion.Quotability})
	}
}

// Merge adds a history of other reviews, with the same end. The zero History takes any.
func (h *History) Merge(other History) {
	h.End = other.End
	for id, theirs := range other.Items {
		item := h.item(id)
		item.Reviews.add(theirs.Reviews)
		for name, aspect := range theirs.Aspects {
			item.aspect(name).Praise.merge(aspect.Praise)
			item.aspect(name).Complaints.merge(aspect.Complaints)
		}
	}
}

func (b *bands) add(other bands) {
	for band, reviews := range other {
		b[band] += reviews
	}
}

func (s *sideHistory) merge(other sideHistory) {
	s.Reviews.add(other.Reviews)
	for band, example := range other.Examples {
		s.Examples[band] = Best(s.Examples[band], example)
	}
}

func (h *itemHistory) counts(aspect *aspectHistory, from, to int) (counts Counts) {
	for band := from; band < to; band++ {
		counts.Reviews += h.Reviews[band]
		counts.Positive += aspect.Praise.Reviews[band]
		counts.Negative += aspect.Complaints.Reviews[band]
	}
	return counts
}
