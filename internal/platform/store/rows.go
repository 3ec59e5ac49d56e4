package store

import (
	"context"
	"slices"
	"strings"

	"aspectmill/internal/platform/columnar"
	"aspectmill/schemas"
)

// SaveRows stores rows as Arrow.
func SaveRows[T any](ctx context.Context, s Store, rows []T) (schemas.Rows[T], error) {
	return saveRows(ctx, s, rows, columnar.Encode)
}

// SavePlainRows is SaveRows for rows that are not worth compressing.
func SavePlainRows[T any](ctx context.Context, s Store, rows []T) (schemas.Rows[T], error) {
	return saveRows(ctx, s, rows, columnar.EncodePlain)
}

func saveRows[T any](ctx context.Context, s Store, rows []T, encode func([]T) ([]byte, error)) (schemas.Rows[T], error) {
	data, err := encode(rows)
	if err != nil {
		return "", err
	}
	blob, err := PutBlob(ctx, s, data)
	return schemas.Rows[T](blob), err
}

// LoadRows reads what SaveRows stored. The empty name has no rows.
func LoadRows[T any](ctx context.Context, s Store, rows schemas.Rows[T]) ([]T, error) {
	if rows == "" {
		return nil, nil
	}
	data, err := GetBlob(ctx, s, schemas.Blob(rows))
	if err != nil {
		return nil, err
	}
	return columnar.Decode[T](data)
}

// SaveValue stores a struct.
func SaveValue[T any](ctx context.Context, s Store, value T) (schemas.Value[T], error) {
	blob, err := SaveRows(ctx, s, []T{value})
	return schemas.Value[T](blob), err
}

// LoadValue reads what SaveValue stored. The empty name gives the zero value.
func LoadValue[T any](ctx context.Context, s Store, name schemas.Value[T]) (value T, err error) {
	rows, err := LoadRows(ctx, s, schemas.Rows[T](name))
	if len(rows) > 0 {
		value = rows[0]
	}
	return value, err
}

// SavePart stores some of a table's rows as Parquet.
func SavePart[T any](ctx context.Context, s Store, table schemas.Table[T], rows []T, extra ...columnar.Column) (schemas.Part, error) {
	data, err := columnar.EncodeParquet(rows, extra...)
	if err != nil {
		return schemas.Part{}, err
	}
	blob, err := PutBlob(ctx, s, data)
	return schemas.Part{Table: table.Name(), Blob: blob, Rows: len(rows)}, err
}

// SaveEmptyPart stores a part with a table's columns and no rows.
func SaveEmptyPart(ctx context.Context, s Store, table schemas.AnyTable, keep []string) (schemas.Part, error) {
	data, err := columnar.EmptyParquet(table.RowType(), KeptColumns(table, keep, nil)...)
	if err != nil {
		return schemas.Part{}, err
	}
	blob, err := PutBlob(ctx, s, data)
	return schemas.Part{Table: table.Name(), Blob: blob}, err
}

// KeptColumns returns the user's --keep columns, if the table is one that has them. One whose name is taken gets a prefix.
func KeptColumns(table schemas.AnyTable, names []string, valuesOf func(row int) []string) []columnar.Column {
	if !slices.Contains(schemas.WithKeptColumns, table) {
		return nil
	}
	columns := make([]columnar.Column, len(names))
	for i, name := range names {
		if columnar.Schema(table.RowType()).HasField(strings.ToLower(name)) {
			name = "kept_" + name
		}
		columns[i] = columnar.Column{Name: name, Value: func(row int) string { return valuesOf(row)[i] }}
	}
	return columns
}

// EachRow calls visit with every row of those parts that belong to a table.
func EachRow[T any](ctx context.Context, s Store, table schemas.Table[T], parts []schemas.Part, visit func(T)) error {
	for _, part := range parts {
		if part.Table != table.Name() {
			continue
		}
		data, err := GetBlob(ctx, s, part.Blob)
		if err != nil {
			return err
		}
		rows, err := columnar.DecodeParquet[T](data)
		if err != nil {
			return err
		}
		for _, row := range rows {
			visit(row)
		}
	}
	return ctx.Err()
}
