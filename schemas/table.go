package schemas

import "reflect"

// Table is the name of a published table whose rows are of type T.
type Table[T any] string

// AnyTable is a Table of any row type.
type AnyTable interface {
	Name() string
	RowType() reflect.Type
}

// Name implements AnyTable.
func (t Table[T]) Name() string { return string(t) }

// RowType implements AnyTable.
func (t Table[T]) RowType() reflect.Type { return reflect.TypeFor[T]() }

// Part is one Parquet file of a table.
type Part struct {
	Table string `json:"table"`
	Blob  Blob   `json:"blob"`
	Rows  int    `json:"rows"`
}
