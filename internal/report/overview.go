package report

import (
	"slices"
	"strings"
	"time"

	"aspectmill/internal/shifts"
)

// maxDistinct is the most values that a kept column may have and still be a facet.
const maxDistinct = 10_000

// Overview finds the months and the values of kept columns that are worth a place. The zero value is empty.
type Overview struct {
	Days    map[string]int // reviews, by date
	Columns []columnValues
}

type columnValues struct {
	Reviews map[string]int // by value
	Unfit   bool           // it holds users' ids, or too many values
}

// Add counts a review. It ignores the pairs and the sentences.
func (c *Overview) Add(r Review) {
	if !r.Time.IsZero() {
		c.addDay(r.Time.Format(time.DateOnly), 1)
	}
	for i, value := range r.Kept {
		if column := c.column(i); value != "" {
			column.Unfit = column.Unfit || value == r.UserID
			column.add(value, 1)
		}
	}
}

// Merge adds the overview of other reviews.
func (c *Overview) Merge(other Overview) {
	for date, reviews := range other.Days {
		c.addDay(date, reviews)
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

func (c *Overview) addDay(date string, reviews int) {
	if c.Days == nil {
		c.Days = map[string]int{}
	}
	c.Days[date] += reviews
}

func (c *Overview) column(i int) *columnValues {
	if i == len(c.Columns) {
		c.Columns = append(c.Columns, columnValues{Reviews: map[string]int{}})
	}
	return &c.Columns[i]
}

func (c *columnValues) add(value string, reviews int) {
	if !c.Unfit {
		c.Reviews[strings.Clone(value)] += reviews
	}
	if c.Unfit || len(c.Reviews) > maxDistinct {
		*c = columnValues{Unfit: true}
	}
}

// monthRange returns the first month to chart, and how many there are from it to the last.
func (c *Overview) monthRange() (first, count int) {
	calendar := shifts.Calendar{}
	for date, reviews := range c.Days {
		if day, err := time.Parse(time.DateOnly, date); err == nil {
			calendar.Add(day, reviews)
		}
	}
	days := calendar.Days()
	if len(days) == 0 {
		return 0, 0
	}
	last := monthOf(days[len(days)-1])
	first = monthOf(days[slices.IndexFunc(days, func(day time.Time) bool { return monthOf(day) > last-maxMonths })])
	return first, last - first + 1
}
