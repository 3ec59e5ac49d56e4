package columnar

import (
	"bytes"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
)

// IsIPC reports whether data starts as what Encode writes does.
func IsIPC(data []byte) bool { return bytes.HasPrefix(data, []byte{0xff, 0xff, 0xff, 0xff}) }

// EachString calls visit with every string, however nested, in what Encode wrote.
func EachString(data []byte, visit func(string)) error {
	record, err := readIPC(data)
	if err != nil {
		return err
	}
	var walk func(arrow.ArrayData)
	walk = func(column arrow.ArrayData) {
		if column.DataType().ID() == arrow.STRING {
			values := array.NewStringData(column)
			for i := range values.Len() {
				visit(values.Value(i))
			}
		}
		for _, child := range column.Children() {
			walk(child)
		}
	}
	walk(array.RecordToStructArray(record).Data())
	return nil
}
