package schemas

import (
	"context"
	"strings"

	"aspectmill/internal/platform/columnar"
	"aspectmill/internal/platform/store"
)

// Rows names a blob that holds a []T as Arrow IPC.
type Rows[T any] store.Blob

// SaveRows stores rows.
func SaveRows[T any](ctx context.Context, s store.Store, rows []T) (Rows[T], error) {
	data, err := columnar.Encode(rows)
	if err != nil {
		return "", err
	}
	blob, err := store.PutBlob(ctx, s, data)
	return Rows[T](blob), err
}

// Load reads the rows. The empty name has none.
func (r Rows[T]) Load(ctx context.Context, s store.Store) ([]T, error) {
	if r == "" {
		return nil, nil
	}
	data, err := store.GetBlob(ctx, s, store.Blob(r))
	if err != nil {
		return nil, err
	}
	return columnar.Decode[T](data)
}

// Value names a blob that holds one struct, such as a fitted model.
type Value[T any] store.Blob

// SaveValue stores a struct.
func SaveValue[T any](ctx context.Context, s store.Store, value T) (Value[T], error) {
	blob, err := SaveRows(ctx, s, []T{value})
	return Value[T](blob), err
}

// Load reads the struct. The empty name gives its zero value.
func (v Value[T]) Load(ctx context.Context, s store.Store) (value T, err error) {
	rows, err := Rows[T](v).Load(ctx, s)
	if len(rows) > 0 {
		value = rows[0]
	}
	return value, err
}

// Part is one Parquet file of a table.
type Part struct {
	Table string     `json:"table"`
	Blob  store.Blob `json:"blob"`
	Rows  int        `json:"rows"`
}

// Table is the name of a published table whose rows are of type T.
type Table[T any] string

// Save stores some of the table's rows as Parquet.
func (t Table[T]) Save(ctx context.Context, s store.Store, rows []T, extra ...columnar.Column) (Part, error) {
	data, err := columnar.EncodeParquet(rows, extra...)
	if err != nil {
		return Part{}, err
	}
	blob, err := store.PutBlob(ctx, s, data)
	return Part{string(t), blob, len(rows)}, err
}

// Kept returns the user's --keep columns, if the table is one that has them. One whose name is taken gets a prefix.
func (t Table[T]) Kept(names []string, valuesOf func(row int) []string) []columnar.Column {
	if t.Name() != Reviews.Name() && t.Name() != Pairs.Name() {
		return nil
	}
	columns := make([]columnar.Column, len(names))
	for i, name := range names {
		if columnar.Schema[T]().HasField(strings.ToLower(name)) {
			name = "kept_" + name
		}
		columns[i] = columnar.Column{Name: name, Value: func(row int) string { return valuesOf(row)[i] }}
	}
	return columns
}

// Each calls visit with the rows of each of the parts that belong to the table.
func (t Table[T]) Each(ctx context.Context, s store.Store, parts []Part, visit func([]T) error) error {
	for _, part := range parts {
		if part.Table != string(t) {
			continue
		}
		data, err := store.GetBlob(ctx, s, part.Blob)
		if err != nil {
			return err
		}
		rows, err := columnar.DecodeParquet[T](data)
		if err != nil {
			return err
		}
		if err := visit(rows); err != nil {
			return err
		}
	}
	return nil
}

// AnyTable is a Table of any row type.
type AnyTable interface {
	Name() string
	// SaveEmpty stores a part with the table's columns and no rows.
	SaveEmpty(ctx context.Context, s store.Store, keep []string) (Part, error)
}

// Name implements AnyTable.
func (t Table[T]) Name() string { return string(t) }

// SaveEmpty implements AnyTable.
func (t Table[T]) SaveEmpty(ctx context.Context, s store.Store, keep []string) (Part, error) {
	return t.Save(ctx, s, nil, t.Kept(keep, nil)...)
}
