package graph

import (
	"math"
	"slices"

	"github.com/x448/float16"

	"aspectmill/internal/neural/onnx"
)

// The inputs that tell a graph from [NewForCard] where the padding is.
const (
	LengthsInput = "lengths" // [batch]
	packedInput  = "packed"  // [rows]: the place of each in the padded batch
	paddedInput  = "padded"  // [batch, length]: the row at each place
)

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

// Pack is Flatten for a batch of sequences. On a card it leaves out their padding, which only attention needs.
func (v *Value) Pack() *Value {
	if v.graph.card {
		return v.Flatten().Gather(v.graph.IntInput(packedInput, Any))
	}
	return v.Flatten()
}

// Unpack undoes Pack. like is any [batch, length, width].
func (v *Value) Unpack(like *Value) *Value {
	if v.graph.card {
		return v.Gather(v.graph.IntInput(paddedInput, Any, Any))
	}
	return v.Unflatten(like)
}

// SetPacking adds what Pack and Unpack read to inputs, which must have [LengthsInput].
func SetPacking(inputs onnx.Tensors) {
	lengths := inputs[LengthsInput].Ints
	longest := int(slices.Max(lengths))
	packed, padded := make([]int64, 0, len(lengths)*longest), make([]int64, len(lengths)*longest)
	for sequence, length := range lengths {
		for place := sequence * longest; place < sequence*longest+int(length); place++ {
			padded[place], packed = int64(len(packed)), append(packed, int64(place))
		}
	}
	inputs[packedInput], inputs[paddedInput] = onnx.Ints(packed), onnx.Ints(padded, len(lengths), longest)
}

// Head is a network that can join an encoder's graph, so that the token vectors never leave the card.
type Head struct {
	Weights Weights
	Outputs func(tokens *Value) Outputs // tokens is [rows, the encoder's width]
}

const scaleSuffix = ".scale"

// Narrow has an output, [rows, width], come from a card in a quarter of the bytes: signed ones, with a scale for each row.
// An element moves by at most 0.4% of its row's largest. [Widen] undoes it.
func (o Outputs) Narrow(name string) Outputs {
	if v := o[name]; v.graph.card {
		scale := v.apply("Abs", v.shape, nil).Max(-1).Shift(1e-12).Scale(1.0 / math.MaxInt8)
		o[name], o[name+scaleSuffix] = v.Div(scale).apply("Round", v.shape, nil).Cast(onnx.Int8), scale
	}
	return o
}

// Widen makes floats again of the outputs that [Outputs.Narrow] made bytes of.
func Widen(outputs onnx.Tensors) {
	for name, narrow := range outputs {
		scales, ok := outputs[name+scaleSuffix]
		if !ok {
			continue
		}
		wide, width := onnx.Zeros(narrow.Shape...), narrow.Shape[1]
		for row, scale := range scales.Floats {
			into := wide.Floats[row*width:][:width]
			for i, b := range narrow.Bytes[row*width:][:width] {
				into[i] = float32(int8(b)) * scale
			}
		}
		outputs[name] = wide
		delete(outputs, name+scaleSuffix)
	}
}

// Halved marks v, and all that it depends on, as what [Graph.HalfModel] computes in float16.
func (v *Value) Halved() *Value {
	v.graph.halved = v
	return v
}

// HalfModel is [Graph.Model] with its [Value.Halved] part in float16. The inputs, and what reads that part, stay float32.
func (g *Graph) HalfModel(outputs Outputs) []byte {
	halved := map[*Value]bool{}
	for _, v := range g.ancestors(Outputs{"": g.halved}) {
		halved[v] = true
	}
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
		case v.typ != onnx.Float32 || !halved[v]:
		case v == g.halved:
			twins[v] = twin.Cast(onnx.Float32)
		case v.data != nil:
			twin.typ, twin.data = onnx.Float16, halve(*v.data)
		case v.operator == "" || v.operator == "Cast":
			twins[v] = twin.Cast(onnx.Float16)
		}
	}
	results := Outputs{}
	for name, v := range outputs {
		results[name] = twins[v]
	}
	return half.Model(results)
}

func halve(t onnx.Tensor) *onnx.Tensor {
	bytes := make([]byte, 0, 2*len(t.Floats))
	for _, x := range t.Floats {
		bits := float16.Fromfloat32(x).Bits()
		bytes = append(bytes, byte(bits), byte(bits>>8))
	}
	return &onnx.Tensor{Type: onnx.Float16, Shape: t.Shape, Bytes: bytes}
}
