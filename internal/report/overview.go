package report

import (
	"strings"
	"time"

	"aspectmill/internal/shifts"
)

// MaxDistinct is the most values that a kept column may have and still be a facet.
const MaxDistinct = 10_000

// Overview finds the months and the values of kept columns that are worth a place. The zero value is empty.
type Overview struct {
	Mined   int
	Days    map[string]int // reviews, by date
	Columns []columnValues
}

type columnValues struct {
	Reviews map[string]int // by value
	Unfit   bool           // it holds users' ids, or too many values
}

// Add counts a review. It ignores what the review says.
func (c *Overview) Add(r Review) {
	if r.Mined && !r.Copy {
		c.Mined++
	}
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
	c.Mined += other.Mined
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
	if c.Unfit || len(c.Reviews) > MaxDistinct {
		*c = columnValues{Unfit: true}
	}
}

// Months returns those to chart.
func (c *Overview) Months() Months {
	calendar := shifts.Calendar{}
	for date, reviews := range c.Days {
		if day, err := time.Parse(time.DateOnly, date); err == nil {
			calendar.Add(day, reviews)
		}
	}
	return MonthsOf(calendar)
}
