package columnar

import (
	"iter"
	"reflect"
	"unsafe"
)

// places says where the values of one column lie in memory. With it a column is read or written in
// one loop, where reflection would make several calls for each value.
type places struct {
	runs   []run
	count  int     // of values, in all runs
	stride uintptr // from one value of a run to the next
	offset uintptr // of the column's field in each
}

// run is the elements of one slice or array.
type run struct {
	first unsafe.Pointer
	count int
}

func placesIn(slice reflect.Value) places {
	p := places{stride: slice.Type().Elem().Size()}
	p.add(slice.UnsafePointer(), slice.Len())
	return p
}

func (p *places) add(first unsafe.Pointer, count int) {
	if count > 0 {
		p.runs, p.count = append(p.runs, run{first, count}), p.count+count
	}
}

func (p places) field(offset uintptr) places {
	p.offset += offset
	return p
}

// each yields the values, which must be laid out as a T is, with their rows in the column.
func each[T any](p places) iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		row := 0
		for _, r := range p.runs {
			for i := range uintptr(r.count) {
				if !yield(row, (*T)(unsafe.Add(r.first, i*p.stride+p.offset))) {
					return
				}
				row++
			}
		}
	}
}

// anyValue stands for a value that is used by its address alone.
type anyValue = byte

func valueAt(t reflect.Type, at *anyValue) reflect.Value {
	return reflect.NewAt(t, unsafe.Pointer(at)).Elem()
}

// anySlice is laid out as every slice is. Its length counts elements, whatever their size.
type anySlice = []byte

// slabBytes is how much memory a short list may keep from the collector, when the rows around it have gone.
const slabBytes = 1024

// slabs allocates the elements of many short lists together, and notes their places.
type slabs struct {
	places
	sliceType reflect.Type
	free      int // elements after the last run
}

func newSlabs(element reflect.Type) *slabs {
	return &slabs{places: places{stride: element.Size()}, sliceType: reflect.SliceOf(element)}
}

// take returns the first of so many zero elements, at least one.
func (s *slabs) take(count int) unsafe.Pointer {
	if count > s.free {
		s.free = max(count, slabBytes/int(s.stride))
		s.runs = append(s.runs, run{first: reflect.MakeSlice(s.sliceType, s.free, s.free).UnsafePointer()})
	}
	last := &s.runs[len(s.runs)-1]
	first := unsafe.Add(last.first, uintptr(last.count)*s.stride)
	last.count, s.count, s.free = last.count+count, s.count+count, s.free-count
	return first
}
