package columnar

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"
)

// Column is a text column beyond the fields of a row's type. An empty value is null.
type Column struct {
	Name  string
	Value func(row int) string
}

// EncodeParquet returns rows as a Parquet file.
func EncodeParquet[T any](rows []T, extra ...Column) ([]byte, error) {
	return writeParquet(withColumns(toRecord(reflect.ValueOf(rows)), extra))
}

// EmptyParquet returns a Parquet file with the columns of a struct type, and no rows.
func EmptyParquet(row reflect.Type, extra ...Column) ([]byte, error) {
	return writeParquet(withColumns(toRecord(reflect.Zero(reflect.SliceOf(row))), extra))
}

func writeParquet(record arrow.Record) ([]byte, error) {
	var out bytes.Buffer
	// Rows are in no useful order for statistics, and zstd finds the repeats for less than dictionaries cost.
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Zstd),
		parquet.WithStats(false), parquet.WithDictionaryDefault(false),
		parquet.WithRootRepetition(parquet.Repetitions.Required)) // the default is against the spec, and Snowflake refuses it
	writer, err := pqarrow.NewFileWriter(record.Schema(), &out, properties, pqarrow.DefaultWriterProps())
	if err != nil {
		return nil, fmt.Errorf("start Parquet file: %w", err)
	}
	if record.NumRows() > 0 {
		if err := writer.Write(record); err != nil {
			return nil, fmt.Errorf("write Parquet file: %w", err)
		}
	}
	err = writer.Close()
	return out.Bytes(), err
}

func withColumns(record arrow.Record, extra []Column) arrow.Record {
	fields, columns := record.Schema().Fields(), slices.Clone(record.Columns())
	for _, column := range extra {
		builder := array.NewStringBuilder(memory.DefaultAllocator)
		for row := range int(record.NumRows()) {
			if value := column.Value(row); value != "" {
				builder.Append(value)
			} else {
				builder.AppendNull()
			}
		}
		fields = append(fields, arrow.Field{Name: column.Name, Type: arrow.BinaryTypes.String, Nullable: true})
		columns = append(columns, builder.NewArray())
	}
	return array.NewRecord(arrow.NewSchema(fields, nil), columns, record.NumRows())
}

// DecodeParquet reads the rows that EncodeParquet wrote. It unpacks only the columns that T has.
func DecodeParquet[T any](data []byte) (rows []T, err error) {
	for record, err := range ParquetRecords(data, Schema(reflect.TypeFor[T]()).HasField) {
		if err == nil {
			rows, err = fromRecord(rows, record)
		}
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// ParquetRecords yields the wanted columns of a file from EncodeParquet, in batches; a file with
// no rows yields one empty batch. Arrow's reader is not safe on other writers' files.
func ParquetRecords(data []byte, wanted func(column string) bool) iter.Seq2[arrow.Record, error] {
	return func(yield func(arrow.Record, error) bool) {
		batches, err := openParquet(data, wanted)
		if err != nil {
			yield(nil, fmt.Errorf("open Parquet file: %w", err))
			return
		}
		empty := true
		for ; batches.Next(); empty = false {
			if !yield(batches.Record(), nil) {
				return
			}
		}
		if err := batches.Err(); err != nil && !errors.Is(err, io.EOF) {
			yield(nil, fmt.Errorf("read Parquet file: %w", err))
		} else if empty {
			yield(array.NewRecordBuilder(memory.DefaultAllocator, batches.Schema()).NewRecord(), nil)
		}
	}
}

func openParquet(data []byte, wanted func(string) bool) (pqarrow.RecordReader, error) {
	source, err := file.NewParquetReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	batch := min(source.NumRows()+1, 16384) // the reader makes room for a whole batch, however few the rows
	reader, err := pqarrow.NewFileReader(source, pqarrow.ArrowReadProperties{BatchSize: batch}, memory.DefaultAllocator)
	if err != nil {
		return nil, err
	}
	var leaves []int
	for i := range source.MetaData().Schema.NumColumns() {
		if wanted(source.MetaData().Schema.ColumnRoot(i).Name()) {
			leaves = append(leaves, i)
		}
	}
	return reader.GetRecordReader(context.Background(), leaves, nil)
}
