package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"aspectmill/internal/aspe"
	"aspectmill/internal/text"
)

// maxDistinct is the most values that a kept column may have and still be a facet.
const maxDistinct = 10_000

// Review is what the report needs of one review.
type Review struct {
	ID        string
	UserID    string // never shown, even where a kept column or a quote repeats it
	ItemID    string
	ItemName  string
	Rating    *float64
	Time      time.Time
	Kept      []string
	Copy      bool // it counts for its item, and in no total
	Sentences []Sentence
	Pairs     []Pair
}

// Pair is an opinion, and where it was found.
type Pair struct {
	aspe.Pair
	Source string    // the review's text, or its title
	Within text.Span // the sentence, in Source
}

// Census is the first of two passes over the reviews. It finds the items, facet values and months
// that are worth a place, so that a Builder need hold nothing for the rest.
type Census struct {
	columns []string
	values  []map[string]int // by column; nil for a column that is no facet
	items   map[string]*itemCensus
	months  map[int]bool
}

type itemCensus struct {
	id, name string
	reviews  int
	kept     []string // "" where its reviews differ
}

// NewCensus starts a census of reviews whose Kept values are of these columns.
func NewCensus(columns []string) *Census {
	c := &Census{columns: columns, items: map[string]*itemCensus{}, months: map[int]bool{}}
	for range columns {
		c.values = append(c.values, map[string]int{})
	}
	return c
}

// Add counts a review. It ignores the pairs and the sentences.
func (c *Census) Add(r Review) {
	if !r.Time.IsZero() {
		c.months[monthOf(r.Time)] = true
	}
	for i, value := range r.Kept {
		if value == "" || c.values[i] == nil {
			continue
		}
		if c.values[i][strings.Clone(value)]++; value == r.UserID || len(c.values[i]) > maxDistinct {
			c.values[i] = nil
		}
	}
	if r.ItemID != "" {
		c.addToItem(r)
	}
}

func (c *Census) addToItem(r Review) {
	item := c.items[r.ItemID]
	if item == nil {
		item = &itemCensus{id: strings.Clone(r.ItemID)}
		for _, value := range r.Kept {
			item.kept = append(item.kept, strings.Clone(value))
		}
		c.items[item.id] = item
	}
	item.reviews++
	if r.ItemName != "" && (item.name == "" || r.ItemName < item.name) { // the least, whatever the order
		item.name = strings.Clone(r.ItemName)
	}
	for i, value := range r.Kept {
		if item.kept[i] != value {
			item.kept[i] = ""
		}
	}
}

// ItemName returns what the report calls an item: its name, cut to a readable length, or else its id.
func (c *Census) ItemName(id string) string {
	if item := c.items[id]; item != nil && item.name != "" {
		return abbreviate(item.name)
	}
	return abbreviate(id)
}

func abbreviate(name string) string {
	const most = 90
	if runes := []rune(name); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return name
}

// monthRange returns the first month to chart, and how many there are from it to the last.
func (c *Census) monthRange() (first, count int) {
	if len(c.months) == 0 {
		return 0, 0
	}
	months := slices.Sorted(maps.Keys(c.months))
	last := months[len(months)-1]
	i, _ := slices.BinarySearch(months, last-maxMonths+1)
	return months[i], last - months[i] + 1
}

func monthOf(t time.Time) int { return t.Year()*12 + int(t.Month()) - 1 }

func monthName(month int) string {
	return time.Date(month/12, time.Month(month%12+1), 1, 0, 0, 0, 0, time.UTC).Format("2006-01")
}

// commonest returns the n highest counts. Ties go by name.
func commonest[N int | int64](counts map[string]N, n int) []Count {
	var all []Count
	for name, count := range counts {
		all = append(all, Count{name, int(count)})
	}
	slices.SortFunc(all, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return firstOf(all, n)
}

func firstOf[T any](list []T, n int) []T { return list[:min(len(list), n)] }
