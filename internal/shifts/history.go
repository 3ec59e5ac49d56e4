package shifts

import (
	"cmp"
	"slices"
	"time"
)

// Opinion is one review's view of an aspect.
type Opinion struct {
	Aspect      string
	Complaint   bool
	Quotability float32
}

// bands splits time at the start of each period, latest first.
type bands [len(periodDays) + 1]int64

type topic struct {
	aspect    string
	complaint bool
}

type example struct {
	review      string
	quotability float32
}

type topicHistory struct {
	reviews  bands
	examples [len(bands{})]example
}

type itemHistory struct {
	reviews bands
	topics  map[topic]*topicHistory
}

// History counts reviews by item, aspect and age. The order in which they come does not matter.
type History struct {
	end   time.Time
	items map[string]*itemHistory
}

// NewHistory starts a history whose periods end with the day of the latest review.
func NewHistory(latest time.Time) *History {
	return &History{end: latest.UTC().Truncate(24*time.Hour).AddDate(0, 0, 1), items: map[string]*itemHistory{}}
}

func (h *History) start(period int) time.Time { return h.end.AddDate(0, 0, -periodDays[period]) }

// Add counts a review, unless it is from after the end.
func (h *History) Add(item, review string, at time.Time, opinions []Opinion) {
	if !at.Before(h.end) {
		return
	}
	band := 0
	for band < len(periodDays) && at.Before(h.start(band)) {
		band++
	}
	history := h.items[item]
	if history == nil {
		history = &itemHistory{topics: map[topic]*topicHistory{}}
		h.items[item] = history
	}
	history.reviews[band]++
	counted := map[topic]bool{}
	for _, opinion := range opinions {
		on := topic{opinion.Aspect, opinion.Complaint}
		if history.topics[on] == nil {
			history.topics[on] = &topicHistory{}
		}
		t := history.topics[on]
		if !counted[on] {
			counted[on] = true
			t.reviews[band]++
		}
		t.examples[band] = best(t.examples[band], example{review, opinion.Quotability})
	}
}

func best(examples ...example) example {
	return slices.MinFunc(examples, func(a, b example) int {
		if a.review == "" || b.review == "" {
			return cmp.Compare(b.review, a.review)
		}
		return cmp.Or(cmp.Compare(b.quotability, a.quotability), cmp.Compare(a.review, b.review))
	})
}

func (h *itemHistory) counts(aspect string, from, to int) (counts Counts) {
	for band := from; band < to; band++ {
		counts.Reviews += h.reviews[band]
		if praise := h.topics[topic{aspect, false}]; praise != nil {
			counts.Positive += praise.reviews[band]
		}
		if complaints := h.topics[topic{aspect, true}]; complaints != nil {
			counts.Negative += complaints.reviews[band]
		}
	}
	return counts
}
