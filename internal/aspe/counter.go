package aspe

import (
	"cmp"
	"maps"
	"slices"
)

// Counter counts strings. The zero value is empty.
type Counter map[string]int64

func (c *Counter) add(key string, n int64) {
	if *c == nil {
		*c = Counter{}
	}
	(*c)[key] += n
}

func (c *Counter) merge(other Counter) {
	for key, n := range other {
		c.add(key, n)
	}
}

func (c Counter) total() int64 {
	var total int64
	for _, n := range c {
		total += n
	}
	return total
}

// ranked returns the keys, commonest first and then in alphabetical order.
func (c Counter) ranked() []string {
	return slices.SortedFunc(maps.Keys(c), func(a, b string) int {
		return cmp.Or(cmp.Compare(c[b], c[a]), cmp.Compare(a, b))
	})
}

// Table counts pairs of strings. The zero value is empty.
type Table map[string]Counter

func (t *Table) add(row, column string, n int64) {
	if *t == nil {
		*t = Table{}
	}
	counter, exists := (*t)[row]
	counter.add(column, n)
	if !exists {
		(*t)[row] = counter
	}
}

func (t *Table) merge(other Table) {
	for row, counter := range other {
		for column, n := range counter {
			t.add(row, column, n)
		}
	}
}
