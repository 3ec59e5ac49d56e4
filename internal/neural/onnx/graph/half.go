package graph

import (
	"slices"

	"github.com/x448/float16"

	"aspectmill/internal/neural/onnx"
)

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
