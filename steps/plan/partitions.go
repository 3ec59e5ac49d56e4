package plan

import (
	"context"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

const (
	reviewsPerPartition = 32_000
	mostPartitions      = 256 // each group of shards writes a blob for each
)

// Partitions is how many tasks share the work on items or on users. It doubles as the corpus
// grows, so that it is the same on most nights.
func (r *Run) Partitions() int {
	n := 1
	for n < mostPartitions && n*reviewsPerPartition < r.Corpus.Reviews {
		n *= 2
	}
	return n
}

// Slice is some of a partition's items or users. The zero value is all of them.
type Slice struct{ Index, Of int }

// Slices cuts each partition for a stage that holds much for each review. There is only one until the
// partitions can no longer double, and have grown to twice their usual size.
func (r *Run) Slices() []Slice {
	n := r.Corpus.Reviews/(2*reviewsPerPartition*mostPartitions) + 1
	if n == 1 {
		return []Slice{{}}
	}
	slices := make([]Slice, n)
	for i := range slices {
		slices[i] = Slice{i, n}
	}
	return slices
}

// Has reports whether one of the partition's ids is in the slice.
func (s Slice) Has(id string) bool {
	return s.Of == 0 || schemas.Partition(id, s.Of*mostPartitions)/mostPartitions == s.Index
}

// Partitioner sorts a task's rows by the partition of their item or user. Make it with one entry for each.
type Partitioner[T any] [][]T

// Add puts a row in the partition of an id.
func (p Partitioner[T]) Add(id string, row T) {
	i := schemas.Partition(id, len(p))
	p[i] = append(p[i], row)
}

// Partitioned is one task's rows: a blob for each partition.
type Partitioned[T any] []schemas.Rows[T]

// Save stores the rows.
func (p Partitioner[T]) Save(ctx context.Context, job *workers.Job) (_ Partitioned[T], err error) {
	saved := make(Partitioned[T], len(p))
	for i, rows := range p {
		if len(rows) > 0 {
			if saved[i], err = store.SaveRows(ctx, job.Store, rows); err != nil {
				return nil, err
			}
		}
	}
	return saved, nil
}

// Partition is one partition's rows: a blob from each task that made some.
type Partition[T any] []schemas.Rows[T]

// ByPartition regroups the rows that some tasks have partitioned.
func ByPartition[Result, T any](r *Run, results []Result, take func(Result) Partitioned[T]) []Partition[T] {
	partitions := make([]Partition[T], r.Partitions())
	for _, result := range results {
		for p, rows := range take(result) {
			partitions[p] = append(partitions[p], rows)
		}
	}
	return partitions
}

// Each calls visit with every row of the partition.
func (p Partition[T]) Each(ctx context.Context, s store.Store, visit func(T)) error {
	load := func(ctx context.Context, rows schemas.Rows[T]) ([]T, error) { return store.LoadRows(ctx, s, rows) }
	return store.ReadAhead(ctx, p, load, func(_ schemas.Rows[T], rows []T) {
		for _, row := range rows {
			visit(row)
		}
	})
}
