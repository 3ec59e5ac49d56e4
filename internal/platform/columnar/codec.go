package columnar

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
)

type (
	writeFunc func(value reflect.Value)
	readFunc  func(row int, into reflect.Value)
)

// codec moves values of one Go type in and out of an Arrow column. Writer and reader are bound
// to a column once, so that no value pays for a type switch.
type codec struct {
	dataType arrow.DataType
	writer   func(array.Builder) writeFunc
	reader   func(arrow.Array) readFunc
}

// codecFor panics on a type that cannot be stored, which is a mistake in the program.
func codecFor(t reflect.Type) codec {
	if t == reflect.TypeFor[time.Time]() {
		return timeCodec
	}
	if t == reflect.TypeFor[View]() {
		return viewCodec
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[packer]()) {
		return packedCodec
	}
	if scalar, ok := scalarCodecs[t.Kind()]; ok {
		return scalar
	}
	switch t.Kind() {
	case reflect.Pointer:
		return pointerCodec(t).zeroAsNull()
	case reflect.Slice, reflect.Array:
		if t.Elem().Kind() == reflect.Uint8 {
			return bytesCodec
		}
		return listCodec(t)
	case reflect.Map:
		return mapCodec(t)
	case reflect.Struct:
		return structCodec(t)
	default:
		panic(fmt.Sprintf("columnar: cannot store a %s", t))
	}
}

func (c codec) zeroAsNull() codec {
	return codec{
		dataType: c.dataType,
		writer: func(b array.Builder) writeFunc {
			write := c.writer(b)
			return func(v reflect.Value) {
				if v.IsZero() {
					b.AppendNull()
				} else {
					write(v)
				}
			}
		},
		reader: func(a arrow.Array) readFunc {
			read := c.reader(a)
			return func(row int, into reflect.Value) {
				if a.IsValid(row) {
					read(row, into)
				}
			}
		},
	}
}

func pointerCodec(t reflect.Type) codec {
	target := codecFor(t.Elem())
	return codec{
		dataType: target.dataType,
		writer: func(b array.Builder) writeFunc {
			write := target.writer(b)
			return func(v reflect.Value) { write(v.Elem()) }
		},
		reader: func(a arrow.Array) readFunc {
			read := target.reader(a)
			return func(row int, into reflect.Value) {
				into.Set(reflect.New(t.Elem()))
				read(row, into.Elem())
			}
		},
	}
}

func listCodec(t reflect.Type) codec {
	element := codecFor(t.Elem())
	return codec{
		dataType: arrow.ListOf(element.dataType),
		writer: func(b array.Builder) writeFunc {
			list := b.(*array.ListBuilder)
			write := element.writer(list.ValueBuilder())
			return func(v reflect.Value) {
				list.Append(true)
				for i := range v.Len() {
					write(v.Index(i))
				}
			}
		},
		reader: func(a arrow.Array) readFunc {
			list := a.(*array.List)
			read := element.reader(list.ListValues())
			return func(row int, into reflect.Value) {
				start, end := list.ValueOffsets(row)
				n := int(end - start)
				if t.Kind() == reflect.Slice {
					into.Grow(n)
					into.SetLen(n)
				}
				for i := range n {
					read(int(start)+i, into.Index(i))
				}
			}
		},
	}
}

// mapCodec writes keys in order, so that equal maps give equal bytes.
func mapCodec(t reflect.Type) codec {
	if t.Key().Kind() != reflect.String {
		panic(fmt.Sprintf("columnar: the keys of %s are not strings", t))
	}
	key, item := codecFor(t.Key()), codecFor(t.Elem())
	return codec{
		dataType: arrow.MapOf(key.dataType, item.dataType),
		writer: func(b array.Builder) writeFunc {
			entries := b.(*array.MapBuilder)
			writeKey, writeItem := key.writer(entries.KeyBuilder()), item.writer(entries.ItemBuilder())
			return func(v reflect.Value) {
				entries.Append(true)
				keys := v.MapKeys()
				slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
				for _, k := range keys {
					writeKey(k)
					writeItem(v.MapIndex(k))
				}
			}
		},
		reader: func(a arrow.Array) readFunc {
			entries := a.(*array.Map)
			readKey, readItem := key.reader(entries.Keys()), item.reader(entries.Items())
			k, v := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			return func(row int, into reflect.Value) {
				start, end := entries.ValueOffsets(row)
				if start < end {
					into.Set(reflect.MakeMapWithSize(t, int(end-start)))
				}
				for i := int(start); i < int(end); i++ {
					v.SetZero()
					readKey(i, k)
					readItem(i, v)
					into.SetMapIndex(k, v)
				}
			}
		},
	}
}

func structCodec(t reflect.Type) codec {
	var fields []arrow.Field
	var paths [][]int
	var codecs []codec
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || name == "-" || field.Anonymous && field.Type.Kind() == reflect.Struct {
			continue
		}
		column := codecFor(field.Type)
		if field.Tag.Get("null") == "zero" {
			column = column.zeroAsNull()
		}
		fields = append(fields, arrow.Field{Name: cmp.Or(name, field.Name), Type: column.dataType, Nullable: true})
		paths, codecs = append(paths, field.Index), append(codecs, column)
	}
	return codec{
		dataType: arrow.StructOf(fields...),
		writer: func(b array.Builder) writeFunc {
			record := b.(*array.StructBuilder)
			writers := make([]writeFunc, len(codecs))
			for i, column := range codecs {
				writers[i] = column.writer(record.FieldBuilder(i))
			}
			return func(v reflect.Value) {
				record.Append(true)
				for i, write := range writers {
					write(v.FieldByIndex(paths[i]))
				}
			}
		},
		reader: func(a arrow.Array) readFunc {
			record := a.(*array.Struct)
			readers := make([]readFunc, len(codecs))
			for i, column := range codecs {
				if stored, ok := record.DataType().(*arrow.StructType).FieldIdx(fields[i].Name); ok {
					readers[i] = column.reader(record.Field(stored))
				}
			}
			return func(row int, into reflect.Value) {
				for i, read := range readers {
					if read != nil {
						read(row, into.FieldByIndex(paths[i]))
					}
				}
			}
		},
	}
}
