package results

import (
	"context"
	"fmt"
	"iter"

	"github.com/apache/arrow/go/v17/arrow"

	"aspectmill/internal/platform/columnar"
	"aspectmill/schemas"
)

// EachRow calls visit with every row of one of a run's tables.
func EachRow[T any](ctx context.Context, r *Run, table schemas.Table[T], visit func(T)) error {
	for n := range r.Tables[table.Name()].Parts {
		file, err := r.File(ctx, r.PartName(table.Name(), n))
		if err != nil {
			return err
		}
		rows, err := columnar.DecodeParquet[T](file)
		if err != nil {
			return err
		}
		for _, row := range rows {
			visit(row)
		}
	}
	return nil
}

// records goes by the manifest's count of parts, so that a missing file is never a short table.
func (r *Run) records(ctx context.Context, table string) iter.Seq2[arrow.Record, error] {
	return func(yield func(arrow.Record, error) bool) {
		rows := 0
		for n := range r.Tables[table].Parts {
			data, err := r.File(ctx, r.PartName(table, n))
			if err != nil {
				yield(nil, err)
				return
			}
			for record, err := range columnar.ParquetRecords(data, func(string) bool { return true }) {
				if !yield(record, err) || err != nil {
					return
				}
				rows += int(record.NumRows())
			}
		}
		if rows != r.Tables[table].Rows {
			yield(nil, fmt.Errorf("the files of %s hold %d rows, not %d; run the job again to mend them", table, rows, r.Tables[table].Rows))
		}
	}
}
