package shard

import (
	"cmp"
	"context"
	"slices"

	"aspectmill/schemas"
	"aspectmill/workers"
)

// Sample takes a value from the live rows whose ids have the lowest hashes, until their sizes
// reach the budget, and returns them in hash order. A size of 0 leaves a row out. The sample does
// not depend on how the corpus is sharded, and it changes little when the corpus does.
func Sample[T any](ctx context.Context, job *workers.Job, shards []schemas.Shard, budget int, take func(*Row) (value T, size int)) ([]T, error) {
	sample := Reservoir[T]{Budget: budget}
	err := Each(ctx, job, shards, func(row *Row) {
		sample.Offer(schemas.HashID(row.ReviewID), func() (T, int) { return take(row) })
	})
	return sample.Values(), err
}

// Reservoir keeps the values of lowest rank whose sizes reach a budget, in whatever order they are offered.
type Reservoir[T any] struct {
	Budget int

	drawn  []drawn[T]
	size   int
	cutoff uint64 // once the budget is reached, no value of a higher rank can get in
}

type drawn[T any] struct {
	rank  uint64
	size  int
	value T
}

// Offer calls take if its value may be kept. A size of 0 leaves the value out.
func (r *Reservoir[T]) Offer(rank uint64, take func() (value T, size int)) {
	if r.cutoff > 0 && rank > r.cutoff {
		return
	}
	if value, size := take(); size > 0 {
		r.drawn, r.size = append(r.drawn, drawn[T]{rank, size, value}), r.size+size
	}
	if r.size > r.Budget+r.Budget/4 { // sorting after every offer would cost more than reading the rows
		r.trim()
	}
}

// Values returns what is kept, lowest rank first.
func (r *Reservoir[T]) Values() []T {
	r.trim()
	values := make([]T, len(r.drawn))
	for i, d := range r.drawn {
		values[i] = d.value
	}
	return values
}

func (r *Reservoir[T]) trim() {
	slices.SortFunc(r.drawn, func(a, b drawn[T]) int { return cmp.Compare(a.rank, b.rank) })
	r.size = 0
	for i, d := range r.drawn {
		if r.size += d.size; r.size >= r.Budget {
			r.drawn, r.cutoff = slices.Delete(r.drawn, i+1, len(r.drawn)), d.rank
			return
		}
	}
}
