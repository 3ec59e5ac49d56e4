package columnar

import (
	"bytes"
	"encoding"
	"reflect"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
)

var scalarCodecs = map[reflect.Kind]codec{
	reflect.Int:     signed[int64](arrow.PrimitiveTypes.Int64),
	reflect.Int8:    signed[int8](arrow.PrimitiveTypes.Int8),
	reflect.Int16:   signed[int16](arrow.PrimitiveTypes.Int16),
	reflect.Int32:   signed[int32](arrow.PrimitiveTypes.Int32),
	reflect.Int64:   signed[int64](arrow.PrimitiveTypes.Int64),
	reflect.Uint8:   unsigned[uint8](arrow.PrimitiveTypes.Uint8),
	reflect.Uint16:  unsigned[uint16](arrow.PrimitiveTypes.Uint16),
	reflect.Uint32:  unsigned[uint32](arrow.PrimitiveTypes.Uint32),
	reflect.Uint64:  unsigned[uint64](arrow.PrimitiveTypes.Uint64),
	reflect.Float32: float[float32](arrow.PrimitiveTypes.Float32),
	reflect.Float64: float[float64](arrow.PrimitiveTypes.Float64),
	reflect.Bool:    scalar(arrow.FixedWidthTypes.Boolean, reflect.Value.Bool, reflect.Value.SetBool),
	reflect.String:  stringCodec(),
}

// stringCodec copies long strings out, so that keeping one review's text does not keep a whole shard's.
// Ids and words stay where they are, which spares most of the allocations of a read.
func stringCodec() codec {
	const short = 32 // bytes, on average
	shared := scalar(arrow.BinaryTypes.String, reflect.Value.String, reflect.Value.SetString)
	copied := scalar(arrow.BinaryTypes.String, reflect.Value.String, func(into reflect.Value, s string) { into.SetString(strings.Clone(s)) })
	return codec{shared.dataType, shared.writer, func(a arrow.Array) readFunc {
		if len(a.(*array.String).ValueBytes()) <= short*a.Len() {
			return shared.reader(a)
		}
		return copied.reader(a)
	}}
}

// Times are UTC with no zone attached, so that a query's months do not shift with its session.
var timeCodec = scalar(&arrow.TimestampType{Unit: arrow.Microsecond},
	func(v reflect.Value) arrow.Timestamp { return arrow.Timestamp(v.Interface().(time.Time).UnixMicro()) },
	func(into reflect.Value, t arrow.Timestamp) { into.Set(reflect.ValueOf(time.UnixMicro(int64(t)).UTC())) })

var bytesCodec = scalar(arrow.BinaryTypes.Binary,
	func(v reflect.Value) []byte {
		if v.Kind() == reflect.Array && !v.CanAddr() {
			addressable := reflect.New(v.Type()).Elem()
			addressable.Set(v)
			v = addressable
		}
		return v.Bytes()
	},
	func(into reflect.Value, data []byte) {
		if into.Kind() == reflect.Array {
			copy(into.Bytes(), data)
		} else if len(data) > 0 {
			into.SetBytes(bytes.Clone(data))
		}
	})

// View is bytes that are read without a copy, for a column that is scanned and let go. One row keeps the whole column in memory.
type View []byte

var viewCodec = scalar(arrow.BinaryTypes.Binary, reflect.Value.Bytes, reflect.Value.SetBytes)

// packer is a type that chooses its own bytes.
type packer interface {
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// packedCodec panics if a packer fails, which Decode reports as columns that do not fit.
var packedCodec = codec{
	dataType: arrow.BinaryTypes.Binary,
	writer: func(b array.Builder) writeFunc {
		column := b.(*array.BinaryBuilder)
		var packed []byte
		return func(v reflect.Value) {
			var err error
			if packed, err = v.Addr().Interface().(packer).AppendBinary(packed[:0]); err != nil {
				panic(err)
			}
			column.Append(packed)
		}
	},
	reader: func(a arrow.Array) readFunc {
		column := a.(*array.Binary)
		return func(row int, into reflect.Value) {
			if err := into.Addr().Interface().(packer).UnmarshalBinary(column.Value(row)); err != nil {
				panic(err)
			}
		}
	},
}

func signed[T int8 | int16 | int32 | int64](dataType arrow.DataType) codec {
	return scalar(dataType, func(v reflect.Value) T { return T(v.Int()) },
		func(into reflect.Value, n T) { into.SetInt(int64(n)) })
}

func unsigned[T uint8 | uint16 | uint32 | uint64](dataType arrow.DataType) codec {
	return scalar(dataType, func(v reflect.Value) T { return T(v.Uint()) },
		func(into reflect.Value, n T) { into.SetUint(uint64(n)) })
}

func float[T float32 | float64](dataType arrow.DataType) codec {
	return scalar(dataType, func(v reflect.Value) T { return T(v.Float()) },
		func(into reflect.Value, x T) { into.SetFloat(float64(x)) })
}

func scalar[T any](dataType arrow.DataType, get func(reflect.Value) T, set func(reflect.Value, T)) codec {
	return codec{
		dataType: dataType,
		writer: func(b array.Builder) writeFunc {
			column := b.(interface{ Append(T) })
			return func(v reflect.Value) { column.Append(get(v)) }
		},
		reader: func(a arrow.Array) readFunc {
			column := a.(interface{ Value(int) T })
			return func(row int, into reflect.Value) { set(into, column.Value(row)) }
		},
	}
}
