package graph

import (
	"slices"

	"aspectmill/internal/neural/onnx"
)

// Gradients differentiates loss, of shape [1], in reverse. It returns one gradient for each of sources,
// or nil where the loss does not depend on that source.
func Gradients(loss *Value, sources ...*Value) []*Value {
	forward := slices.Clone(loss.graph.values)

	needed := map[*Value]bool{} // the values that change when a source does
	for _, source := range sources {
		needed[source] = true
	}
	isNeeded := func(v *Value) bool { return needed[v] }
	for _, v := range forward {
		if v.backward != nil && slices.ContainsFunc(v.args, isNeeded) {
			needed[v] = true
		}
	}

	grads := map[*Value]*Value{loss: loss.graph.Const(onnx.Floats([]float32{1}))}
	for _, v := range slices.Backward(forward) {
		if grads[v] == nil || v.backward == nil {
			continue
		}
		for i, arg := range v.args {
			if !needed[arg] {
				continue
			}
			grad := v.backward(grads[v], i)
			if earlier := grads[arg]; earlier != nil {
				grad = earlier.Add(grad)
			}
			grads[arg] = grad
		}
	}

	result := make([]*Value, len(sources))
	for i, source := range sources {
		result[i] = grads[source]
	}
	return result
}
