package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/arrio"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

var errBigBatch = fmt.Errorf("an Arrow batch is damaged, or larger than the limit of %d MB: write smaller batches, or Parquet", MaxBatch>>20)

// boundedMemory refuses the sizes that a damaged file asks for. An allocator can only panic.
type boundedMemory struct {
	memory.GoAllocator
	most int
}

// allocatorFor allows more than any codec can unpack from a file.
func allocatorFor(size int64) ipc.Option {
	return ipc.WithAllocator(&boundedMemory{most: int(min(size<<14, MaxBatch))})
}

func (m *boundedMemory) Allocate(size int) []byte { return m.Reallocate(size, nil) }

func (m *boundedMemory) Reallocate(size int, b []byte) []byte {
	if size > m.most {
		panic(errBigBatch)
	}
	return m.GoAllocator.Reallocate(size, b)
}

func (t *Table) openArrowFile(file *os.File, size int64, _ Options) error {
	if err := checkArrowFile(file, size); err != nil {
		return t.damaged(err)
	}
	batches, err := ipc.NewFileReader(file, allocatorFor(size))
	if err != nil {
		return t.damaged(err)
	}
	t.closers = append(t.closers, batches.Close)
	t.readArrow(batches.Schema(), batches)
	return nil
}

func (t *Table) openArrowStream(file *os.File, size int64, _ Options) error {
	if err := checkArrowStream(file, size); err != nil {
		return t.damaged(err)
	}
	batches, err := ipc.NewReader(bufio.NewReader(file), allocatorFor(size))
	if err != nil {
		return t.damaged(err)
	}
	t.readArrow(batches.Schema(), batches)
	return nil
}

func (t *Table) readArrow(schema *arrow.Schema, batches arrio.Reader) {
	t.Columns = arrowColumns("", schema.Fields())
	var (
		batch        arrow.Record
		cells        []string
		index, count int
	)
	t.next = func() (Row, error) {
		for batch == nil || int64(index) == batch.NumRows() {
			var err error
			if batch, err = batches.Read(); errors.Is(err, io.EOF) {
				return Row{}, io.EOF
			} else if err != nil {
				return Row{}, t.damaged(err)
			}
			index = 0
		}
		cells = cells[:0]
		for _, column := range batch.Columns() {
			cells = appendArrowCells(cells, column, index)
		}
		index++
		count++
		return Row{Line: count, Cells: cells}, nil
	}
}

func arrowColumns(prefix string, fields []arrow.Field) []string {
	var names []string
	for _, field := range fields {
		if nested, ok := field.Type.(*arrow.StructType); ok {
			names = append(names, arrowColumns(prefix+field.Name+".", nested.Fields())...)
		} else {
			names = append(names, prefix+field.Name)
		}
	}
	return names
}

func appendArrowCells(cells []string, column arrow.Array, i int) []string {
	nested, ok := column.(*array.Struct)
	if !ok {
		return append(cells, arrowCell(column, i))
	}
	start := len(cells)
	for field := range nested.NumField() {
		cells = appendArrowCells(cells, nested.Field(field), i)
	}
	if nested.IsNull(i) {
		clear(cells[start:])
	}
	return cells
}

func arrowCell(column arrow.Array, i int) string {
	if column.IsNull(i) {
		return ""
	}
	switch column := column.(type) {
	case *array.Dictionary:
		return arrowCell(column.Dictionary(), column.GetValueIndex(i))
	case *array.Float32:
		return formatFloat(float64(column.Value(i)), 32)
	case *array.Float64:
		return formatFloat(column.Value(i), 64)
	case *array.Timestamp:
		unit := column.DataType().(*arrow.TimestampType).Unit
		return formatTime(column.Value(i).ToTime(unit))
	case *array.Decimal128:
		return column.Value(i).ToString(column.DataType().(*arrow.Decimal128Type).Scale)
	case interface{ Value(int) []byte }:
		return spellBytes(column.Value(i))
	case array.ListLike:
		var list []string
		next, end := column.ValueOffsets(i)
		if end-next > MaxLine/16 { // nulls take no room in the file
			panic(errBigBatch)
		}
		for ; next < end; next++ {
			list = append(list, arrowCell(column.ListValues(), int(next)))
		}
		return strings.Join(list, ", ")
	default:
		return strings.Clone(column.ValueStr(i)) // the batch's memory is the reader's
	}
}
