// Package columnar stores slices of Go structs as Arrow IPC and as Parquet.
//
// A struct's exported fields are its columns, named by their json tags. Slices are lists and
// embedded structs are flattened. A nil pointer is null, as is the zero value of a field tagged
// null:"zero". Columns are matched by name when read, so a reader may ask for fewer columns than
// were written, and a column added later reads as zero from older data.
package columnar

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

// Schema returns the Arrow schema of rows of a struct type.
func Schema(row reflect.Type) *arrow.Schema {
	return arrow.NewSchema(codecFor(row).dataType.(*arrow.StructType).Fields(), nil)
}

// Encode returns rows as an Arrow IPC stream, compressed unless it is small. Equal rows give equal bytes.
func Encode[T any](rows []T) ([]byte, error) {
	return writeIPC(toRecord(reflect.ValueOf(rows)), worthCompressing)
}

// EncodePlain is Encode for prose and hashes, which LZ4 shortens little and slowly.
func EncodePlain[T any](rows []T) ([]byte, error) {
	return writeIPC(toRecord(reflect.ValueOf(rows)), math.MaxUint64)
}

// Decode reads the rows that Encode wrote.
func Decode[T any](data []byte) ([]T, error) {
	record, err := readIPC(data)
	if err != nil {
		return nil, err
	}
	return fromRecord[T](nil, record)
}

// Part is some rows of an encoded stream.
type Part struct {
	Data []byte
	Rows []int32
}

// Splice joins the given rows of streams that share a schema, whatever type they were made from.
func Splice(parts []Part) ([]byte, error) {
	var schema *arrow.Schema
	var runs []arrow.Array
	for _, part := range parts {
		record, err := readIPC(part.Data)
		if err != nil {
			return nil, err
		}
		schema = record.Schema()
		all := array.RecordToStructArray(record)
		for rows := part.Rows; len(rows) > 0; {
			n := 1
			for n < len(rows) && rows[n] == rows[n-1]+1 {
				n++
			}
			runs = append(runs, array.NewSlice(all, int64(rows[0]), int64(rows[0])+int64(n)))
			rows = rows[n:]
		}
	}
	joined, err := array.Concatenate(runs, memory.DefaultAllocator)
	if err != nil {
		return nil, fmt.Errorf("join Arrow rows: %w", err)
	}
	return writeIPC(array.RecordFromStructArray(joined.(*array.Struct), schema), worthCompressing)
}

// Arrow's reference counts matter only to allocators other than Go's, so nothing here releases.

// Record returns rows as one Arrow batch.
func Record[T any](rows []T) arrow.Record { return toRecord(reflect.ValueOf(rows)) }

func toRecord(rows reflect.Value) arrow.Record {
	columns := array.NewStructData(codecFor(rows.Type().Elem()).write(placesIn(rows)))
	return array.RecordFromStructArray(columns, Schema(rows.Type().Elem()))
}

func fromRecord[T any](rows []T, record arrow.Record) (_ []T, err error) {
	defer func() {
		if mismatch := recover(); mismatch != nil {
			err = fmt.Errorf("stored columns do not fit %s: %v", reflect.TypeFor[T](), mismatch)
		}
	}()
	first, n := len(rows), int(record.NumRows())
	rows = slices.Grow(rows, n)[:first+n]
	codecFor(reflect.TypeFor[T]()).read(array.RecordToStructArray(record), placesIn(reflect.ValueOf(rows[first:])))
	return rows, nil
}

// worthCompressing is the size under which starting an encoder costs more than it saves.
const worthCompressing = 64 << 10

func writeIPC(record arrow.Record, compressedFrom uint64) ([]byte, error) {
	const framing = 4 << 10 // about
	size := array.RecordToStructArray(record).Data().SizeInBytes()
	out := bytes.NewBuffer(make([]byte, 0, min(size, compressedFrom)+framing))
	options := []ipc.Option{ipc.WithSchema(record.Schema())}
	if size > compressedFrom {
		options = append(options, ipc.WithLZ4(), ipc.WithMinSpaceSavings(0.1)) // not zstd, since every night reads many blobs
	}
	writer := ipc.NewWriter(out, options...)
	if err := writer.Write(record); err != nil {
		return nil, fmt.Errorf("write Arrow stream: %w", err)
	}
	err := writer.Close()
	return out.Bytes(), err
}

func readIPC(data []byte) (arrow.Record, error) {
	reader, err := ipc.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("open Arrow stream: %w", err)
	}
	record, err := reader.Read()
	if err != nil {
		return nil, fmt.Errorf("read Arrow stream: %w", err)
	}
	return record, nil
}
