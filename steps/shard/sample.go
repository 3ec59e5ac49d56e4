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
	s := sample[T]{cutoff: ^uint64(0)}
	err := Each(ctx, job, shards, func(row *Row) {
		if hash := schemas.HashID(row.ReviewID); hash <= s.cutoff {
			if value, size := take(row); size > 0 {
				s.drawn, s.size = append(s.drawn, drawn[T]{hash, size, value}), s.size+size
			}
		}
		if s.size > budget+budget/4 { // sorting after every row would cost more than reading it
			s.trim(budget)
		}
	})
	s.trim(budget)
	values := make([]T, len(s.drawn))
	for i, d := range s.drawn {
		values[i] = d.value
	}
	return values, err
}

type sample[T any] struct {
	drawn  []drawn[T]
	size   int
	cutoff uint64 // no row with a higher hash can get in
}

type drawn[T any] struct {
	hash  uint64
	size  int
	value T
}

func (s *sample[T]) trim(budget int) {
	slices.SortFunc(s.drawn, func(a, b drawn[T]) int { return cmp.Compare(a.hash, b.hash) })
	s.size = 0
	for i, d := range s.drawn {
		if s.size += d.size; s.size >= budget {
			s.drawn, s.cutoff = slices.Delete(s.drawn, i+1, len(s.drawn)), d.hash
			return
		}
	}
}
