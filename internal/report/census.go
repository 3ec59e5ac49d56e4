package report

import (
	"slices"
	"strings"
)

// maxDistinct is the most values that a kept column may have and still be a facet.
const maxDistinct = 10_000

// Census finds the months and the values of kept columns that are worth a place. The zero value is empty.
type Census struct {
	Months  []int // that have a review, ascending
	Columns []columnCensus
}

type columnCensus struct {
	Reviews map[string]int // by value
	Unfit   bool           // it holds users' ids, or too many values
}

// Add counts a review. It ignores the pairs and the sentences.
func (c *Census) Add(r Review) {
	if !r.Time.IsZero() {
		c.addMonth(monthOf(r.Time))
	}
	for i, value := range r.Kept {
		if column := c.column(i); value != "" {
			column.Unfit = column.Unfit || value == r.UserID
			column.add(value, 1)
		}
	}
}

// Merge adds the census of other reviews.
func (c *Census) Merge(other Census) {
	for _, month := range other.Months {
		c.addMonth(month)
	}
	for i, theirs := range other.Columns {
		column := c.column(i)
		if theirs.Unfit {
			*column = theirs
		}
		for value, reviews := range theirs.Reviews {
			column.add(value, reviews)
		}
	}
}

func (c *Census) addMonth(month int) {
	if at, found := slices.BinarySearch(c.Months, month); !found {
		c.Months = slices.Insert(c.Months, at, month)
	}
}

func (c *Census) column(i int) *columnCensus {
	if i == len(c.Columns) {
		c.Columns = append(c.Columns, columnCensus{Reviews: map[string]int{}})
	}
	return &c.Columns[i]
}

func (c *columnCensus) add(value string, reviews int) {
	if !c.Unfit {
		c.Reviews[strings.Clone(value)] += reviews
	}
	if c.Unfit || len(c.Reviews) > maxDistinct {
		*c = columnCensus{Unfit: true}
	}
}

// monthRange returns the first month to chart, and how many there are from it to the last.
func (c *Census) monthRange() (first, count int) {
	if len(c.Months) == 0 {
		return 0, 0
	}
	last := c.Months[len(c.Months)-1]
	i, _ := slices.BinarySearch(c.Months, last-maxMonths+1)
	return c.Months[i], last - c.Months[i] + 1
}
