package match

import (
	"math"
	"slices"

	"github.com/viterin/partial"
)

// sums adds up weights by a small number, such as a term, and is emptied in the time that it took to fill.
type sums struct {
	values []float32
	used   []int32
}

func newSums(size int) sums { return sums{values: make([]float32, size)} }

// add takes a weight above zero.
func (s *sums) add(index int32, weight float32) {
	if s.values[index] == 0 {
		s.used = append(s.used, index)
	}
	s.values[index] += weight
}

// weighted is a weight on something that has a number: a term, an item or an aspect.
type weighted struct {
	index  int32
	weight float32
}

// compare puts the weightier first, and of equal ones the lower index.
func (w weighted) compare(other weighted) int {
	if w.weight != other.weight {
		return descending(w.weight, other.weight)
	}
	return int(w.index - other.index)
}

// take empties the sums, and returns the largest that are above zero once adjusted, in no order.
func (s *sums) take(most int, adjust func(index int32, sum float32) float32) []weighted {
	all := make([]weighted, 0, len(s.used))
	for _, index := range s.used {
		if weight := adjust(index, s.values[index]); weight > 0 {
			all = append(all, weighted{index, weight})
		}
		s.values[index] = 0
	}
	s.used = s.used[:0]
	return bestUnsorted(all, most, weighted.compare)
}

// bestUnsorted returns the first few of a slice in an order that leaves no ties. It reorders the slice.
func bestUnsorted[T any](all []T, most int, order func(a, b T) int) []T {
	if len(all) <= most {
		return all
	}
	partial.TopKFunc(all, most, order)
	return all[:most]
}

// best also sorts them.
func best[T any](all []T, most int, order func(a, b T) int) []T {
	all = bestUnsorted(all, most, order)
	slices.SortFunc(all, order)
	return all
}

// descending is quicker than cmp.Compare, for numbers that are never NaN.
func descending(a, b float32) int {
	if a > b {
		return -1
	} else if a < b {
		return 1
	}
	return 0
}

func log1p(x float32) float32 { return float32(math.Log(1 + float64(x))) }
func sqrt(x float32) float32  { return float32(math.Sqrt(float64(x))) }
