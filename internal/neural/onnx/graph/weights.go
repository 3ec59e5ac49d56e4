package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"

	"aspectmill/internal/neural/onnx"
)

// Weights holds a model's parameters by name.
type Weights map[string]onnx.Tensor

// The parameters of a layer called name are name.weight and name.bias.
const (
	weightSuffix = ".weight"
	biasSuffix   = ".bias"
)

// Normal returns a tensor drawn from a normal distribution around zero.
func Normal(random *rand.Rand, deviation float64, shape ...int) onnx.Tensor {
	tensor := onnx.Zeros(shape...)
	for i := range tensor.Floats {
		tensor.Floats[i] = float32(random.NormFloat64() * deviation)
	}
	return tensor
}

// AddLinear adds the parameters of a [Value.Linear] layer: Glorot's random weights, and a bias of zero.
func (w Weights) AddLinear(random *rand.Rand, name string, in, out int) {
	w[name+weightSuffix] = Normal(random, math.Sqrt(2/float64(in+out)), in, out)
	w[name+biasSuffix] = onnx.Zeros(out)
}

// Clone returns weights that share no memory with w.
func (w Weights) Clone() Weights {
	clone := make(Weights, len(w))
	for name, tensor := range w {
		clone[name] = tensor.Clone()
	}
	return clone
}

var storedTypes = map[onnx.Type]safetensors.DType{
	onnx.Float32: safetensors.F32, onnx.Int64: safetensors.I64, onnx.Int8: safetensors.I8, onnx.Uint8: safetensors.U8,
}

// Marshal writes the weights as a safetensors file, with notes as its metadata.
func (w Weights) Marshal(notes map[string]string) ([]byte, error) {
	views := make(map[string]safetensors.TensorView, len(w))
	for name, tensor := range w {
		shape := make([]uint64, len(tensor.Shape))
		for i, length := range tensor.Shape {
			shape[i] = uint64(length)
		}
		view, err := safetensors.NewTensorView(storedTypes[tensor.Type], shape, tensor.Raw())
		if err != nil {
			return nil, fmt.Errorf("weight %q: %w", name, err)
		}
		views[name] = view
	}
	return safetensors.Serialize(views, notes)
}

// UnmarshalWeights reads a safetensors file and its metadata.
func UnmarshalWeights(file []byte) (Weights, map[string]string, error) {
	_, header, err := safetensors.ReadMetadata(file)
	if err != nil {
		return nil, nil, fmt.Errorf("not a safetensors file: %w", err)
	}
	tensors, err := safetensors.Deserialize(file)
	if err != nil {
		return nil, nil, err
	}
	weights := Weights{}
	for _, named := range tensors.Tensors() {
		if weights[named.Name], err = FromView(named.TensorView); err != nil {
			return nil, nil, fmt.Errorf("weight %q: %w", named.Name, err)
		}
	}
	return weights, header.Metadata(), nil
}

// FromView copies a tensor out of a safetensors file. Half precision becomes float32.
func FromView(view safetensors.TensorView) (onnx.Tensor, error) {
	tensor, data := onnx.Tensor{Type: onnx.Float32}, view.Data()
	for _, length := range view.Shape() {
		tensor.Shape = append(tensor.Shape, int(length))
	}
	switch view.DType() {
	case safetensors.F32:
		tensor.Floats = make([]float32, len(data)/4)
		copy(tensor.Raw(), data)
	case safetensors.F16:
		for half := range slices.Chunk(data, 2) {
			tensor.Floats = append(tensor.Floats, float16.Frombits(uint16(half[0])|uint16(half[1])<<8).Float32())
		}
	case safetensors.I64:
		tensor.Type, tensor.Ints = onnx.Int64, make([]int64, len(data)/8)
		copy(tensor.Raw(), data)
	case safetensors.I8:
		tensor.Type, tensor.Bytes = onnx.Int8, slices.Clone(data)
	case safetensors.U8:
		tensor.Type, tensor.Bytes = onnx.Uint8, slices.Clone(data)
	default:
		return tensor, fmt.Errorf("elements of type %s are not supported", view.DType())
	}
	return tensor, nil
}
