package graph

import (
	"slices"

	"github.com/x448/float16"

	"aspectmill/internal/neural/onnx"
)

// LengthsInput, [batch], tells the attention of a graph from [NewForCard] where each sequence's padding starts.
const LengthsInput = "lengths"

// NewForCard starts a graph for inference on a card, which is slow to reach and fast only on large batches.
// So the graph holds its Tables, and takes sequences that are padded to one length. Its weights must not be int8.
func NewForCard(weights Weights) *Graph {
	g := New(weights)
	g.card = true
	return g
}

// Table is a large constant. The processor reads it where it lies, so it must be among the inputs under this name.
func (g *Graph) Table(name string, table onnx.Tensor) *Value {
	if g.card {
		return g.Const(table)
	}
	return g.Input(name, table.Shape...)
}

// HalfModel is [Graph.Model] with every float inside in float16. Inputs and outputs stay float32.
func (g *Graph) HalfModel(outputs Outputs) []byte {
	half, twins := New(nil), map[*Value]*Value{}
	for _, v := range g.ancestors(outputs) {
		twin := *v
		twin.args = slices.Clone(v.args)
		for i, arg := range v.args {
			twin.args[i] = twins[arg]
		}
		if v.operator != "" || v.data != nil {
			twin.name = "" // to be numbered anew
		}
		twins[v] = half.add(&twin)
		switch {
		case v.typ != onnx.Float32:
		case v.data != nil:
			twin.typ, twin.data = onnx.Float16, halve(*v.data)
		case v.operator == "" || v.operator == "Cast":
			twins[v] = twin.cast(onnx.Float16)
		}
	}
	widened := Outputs{}
	for name, v := range outputs {
		widened[name] = twins[v].cast(v.typ)
	}
	return half.Model(widened)
}

func halve(t onnx.Tensor) *onnx.Tensor {
	bytes := make([]byte, 0, 2*len(t.Floats))
	for _, x := range t.Floats {
		bits := float16.Fromfloat32(x).Bits()
		bytes = append(bytes, byte(bits), byte(bits>>8))
	}
	return &onnx.Tensor{Type: onnx.Float16, Shape: t.Shape, Bytes: bytes}
}
