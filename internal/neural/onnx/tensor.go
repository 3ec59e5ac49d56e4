package onnx

import (
	"fmt"
	"slices"
	"unsafe"

	ort "github.com/yalue/onnxruntime_go"
)

// Type is an element type, numbered as ONNX numbers them.
type Type int

// The element types. Only Float32 and Int64 go into a session. Int8 can come out too.
const (
	Float32 Type = 1
	Uint8   Type = 2
	Int8    Type = 3
	Int32   Type = 6
	Int64   Type = 7
	Bool    Type = 9
	Float16 Type = 10
)

// Tensor is a row-major array. Type says which slice holds the elements.
type Tensor struct {
	Type   Type
	Shape  []int
	Floats []float32
	Ints   []int64
	Bytes  []byte // Int8, Uint8 and Float16
}

// Tensors holds a model's inputs, outputs or weights by name.
type Tensors map[string]Tensor

// Floats wraps data without copying it. With no shape, it is a vector.
func Floats(data []float32, shape ...int) Tensor {
	return Tensor{Type: Float32, Shape: shapeOr(shape, len(data)), Floats: data}
}

// Ints wraps data without copying it. With no shape, it is a vector.
func Ints(data []int64, shape ...int) Tensor {
	return Tensor{Type: Int64, Shape: shapeOr(shape, len(data)), Ints: data}
}

// Zeros returns a float tensor of zeros.
func Zeros(shape ...int) Tensor {
	return Floats(make([]float32, Tensor{Shape: shape}.Size()), shape...)
}

func shapeOr(shape []int, length int) []int {
	if len(shape) == 0 {
		return []int{length}
	}
	return shape
}

// Size returns the number of elements that the shape calls for.
func (t Tensor) Size() int {
	size := 1
	for _, dim := range t.Shape {
		size *= dim
	}
	return size
}

// Row returns the floats at index i of the first axis, without copying them.
func (t Tensor) Row(i int) []float32 {
	width := len(t.Floats) / t.Shape[0]
	return t.Floats[i*width : (i+1)*width : (i+1)*width]
}

// Clone returns a tensor that shares no memory with t.
func (t Tensor) Clone() Tensor {
	return Tensor{t.Type, slices.Clone(t.Shape), slices.Clone(t.Floats), slices.Clone(t.Ints), slices.Clone(t.Bytes)}
}

// Raw returns the elements' own memory, which is little-endian wherever ONNX Runtime is shipped.
func (t Tensor) Raw() []byte {
	switch t.Type {
	case Float32:
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(t.Floats))), 4*len(t.Floats))
	case Int64:
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(t.Ints))), 8*len(t.Ints))
	default:
		return t.Bytes
	}
}

// toValue lends the tensor's memory to ONNX Runtime.
func (t Tensor) toValue() (ort.Value, error) {
	shape := make(ort.Shape, len(t.Shape))
	for i, dim := range t.Shape {
		shape[i] = int64(dim)
	}
	switch {
	case t.Type == Float32 && len(t.Floats) == t.Size():
		return ort.NewTensor(shape, t.Floats)
	case t.Type == Int64 && len(t.Ints) == t.Size():
		return ort.NewTensor(shape, t.Ints)
	}
	return nil, fmt.Errorf("%d floats and %d integers do not fill the shape %v", len(t.Floats), len(t.Ints), t.Shape)
}

// fromValue takes over an output, which the binding has already copied into Go's memory.
func fromValue(value ort.Value) (Tensor, error) {
	var shape []int
	for _, dim := range value.GetShape() {
		shape = append(shape, int(dim))
	}
	switch value := value.(type) {
	case *ort.Tensor[float32]:
		return Floats(value.GetData(), shape...), nil
	case *ort.Tensor[int64]:
		return Ints(value.GetData(), shape...), nil
	case *ort.Tensor[int8]:
		data := value.GetData()
		return Tensor{Type: Int8, Shape: shape, Bytes: unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data))}, nil
	}
	return Tensor{}, fmt.Errorf("%T is not float32, int64 or int8", value)
}
