package report

import (
	"cmp"
	"slices"
	"strings"
)

// rank orders the entries of a shortlist: by score, then by a key that no two entries share.
type rank struct {
	score float64
	tie   uint64
}

func (r rank) compare(other rank) int {
	return cmp.Or(cmp.Compare(other.score, r.score), cmp.Compare(r.tie, other.tie))
}

// shortlist keeps the best few of what it is offered, and only the best of each kind.
// The result does not depend on the order of the offers.
type shortlist[T any] []entry[T]

type entry[T any] struct {
	rank
	kind  string
	value T
}

// offer calls value only if it is to be kept.
func (s *shortlist[T]) offer(size int, r rank, kind string, value func() T) {
	at, _ := slices.BinarySearchFunc(*s, r, entry[T].compare)
	rival := slices.IndexFunc(*s, func(e entry[T]) bool { return e.kind == kind })
	switch {
	case at >= size, rival >= 0 && rival < at:
		return
	case rival >= 0:
		*s = slices.Delete(*s, rival, rival+1)
	}
	*s = firstOf(slices.Insert(*s, at, entry[T]{r, strings.Clone(kind), value()}), size)
}

func (s shortlist[T]) values() []T {
	var values []T
	for _, e := range s {
		values = append(values, e.value)
	}
	return values
}
