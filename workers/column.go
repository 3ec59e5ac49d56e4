package workers

import (
	"context"
	"slices"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

// Column names a column of a shard, whose rows are of type T.
type Column[T any] string

// AnyColumn is a Column of any type.
type AnyColumn interface{ Name() string }

// Name implements AnyColumn.
func (c Column[T]) Name() string { return string(c) }

// Load reads the column of a shard. It has no rows if the task was not given it.
func (c Column[T]) Load(ctx context.Context, job *Job, shard schemas.Shard) ([]T, error) {
	return store.LoadRows(ctx, job.Store, schemas.Rows[T](shard.Columns[c.Name()]))
}

// Save stores the column's rows, and names them in a task's result.
func (c Column[T]) Save(ctx context.Context, job *Job, result schemas.Columns, rows []T) error {
	blob, err := store.SaveRows(ctx, job.Store, rows)
	result[c.Name()] = schemas.Blob(blob)
	return err
}

// Only returns shards with no columns but those listed.
func Only(shards []schemas.Shard, columns ...AnyColumn) []schemas.Shard {
	narrowed := slices.Clone(shards)
	for i, shard := range shards {
		narrowed[i].Columns = schemas.Columns{}
		for _, column := range columns {
			if blob, ok := shard.Columns[column.Name()]; ok {
				narrowed[i].Columns[column.Name()] = blob
			}
		}
	}
	return narrowed
}
