package report

import (
	"slices"
	"time"

	"aspectmill/internal/shifts"
)

// Months is the axis of every trend.
type Months struct{ first, count int }

// MonthsOf returns the months that a corpus spans, less its stray dates.
func MonthsOf(calendar shifts.Calendar) Months {
	days := calendar.Days()
	if len(days) == 0 {
		return Months{}
	}
	last := monthOf(days[len(days)-1])
	first := monthOf(days[slices.IndexFunc(days, func(day time.Time) bool { return monthOf(day) > last-maxMonths })])
	return Months{first, last - first + 1}
}

// Names returns each month, as "2024-01".
func (m Months) Names() (names []string) {
	for month := range m.count {
		names = append(names, time.Date(0, time.Month(m.first+month+1), 1, 0, 0, 0, 0, time.UTC).Format("2006-01"))
	}
	return names
}

// Count adds n to the month of a time, if that is on the axis.
func (m Months) Count(monthly *[]int, t time.Time, n int) {
	if month := monthOf(t) - m.first; !t.IsZero() && month >= 0 && month < m.count {
		countMonth(monthly, month, n)
	}
}

// countMonth grows the counts as far as it must.
func countMonth(monthly *[]int, month, n int) {
	if n > 0 {
		*monthly = append(*monthly, make([]int, max(0, month+1-len(*monthly)))...)
		(*monthly)[month] += n
	}
}

func mergeMonths(monthly *[]int, other []int) {
	for month, n := range other {
		countMonth(monthly, month, n)
	}
}

func monthOf(t time.Time) int { return t.Year()*12 + int(t.Month()) - 1 }
