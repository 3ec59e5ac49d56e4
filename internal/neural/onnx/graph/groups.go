package graph

import "aspectmill/internal/neural/onnx"

// Pooling reduces a row for each piece to a row for each text. A network that takes one is written once
// for training, where texts lie along an axis, and for [Groups], where they lie end to end.
type Pooling interface {
	Sum(*Value) *Value
	Mean(*Value) *Value
	Max(*Value) *Value
}

// Groups is the Pooling of runs of rows, [rows, width] to [groups, width]. An empty run gives zeros.
// Only Sum and Mean have gradients.
type Groups struct{ members, sizes *Value }

const sizesSuffix = ".sizes"

// Groups declares the inputs that [SetGroups] fills.
func (g *Graph) Groups(name string) Groups {
	return Groups{g.IntInput(name, Any), g.Input(name+sizesSuffix, Any, 1)}
}

// SetGroups adds to inputs the groups with so many rows each.
func SetGroups(inputs onnx.Tensors, name string, sizes []int) {
	counts, rows := onnx.Zeros(len(sizes), 1), 0
	for group, size := range sizes {
		counts.Floats[group], rows = float32(size), rows+size
	}
	members := make([]int64, 0, rows)
	for group, size := range sizes {
		for range size {
			members = append(members, int64(group))
		}
	}
	inputs[name], inputs[name+sizesSuffix] = onnx.Ints(members), counts
}

// Sum adds each group's rows. The processor adds them in order, so other groups never change the result.
func (s Groups) Sum(v *Value) *Value { return v.SegmentSum(s.members, s.sizes) }

// Mean averages each group's rows.
func (s Groups) Mean(v *Value) *Value {
	return s.Sum(v).Div(s.sizes.apply("Max", s.sizes.shape, nil, v.graph.Scalar(1)))
}

// Max takes the greatest of each group's rows, element by element.
func (s Groups) Max(v *Value) *Value {
	const least = -1e4
	start := s.sizes.Equal(v.graph.Scalar(0)).Shift(-1).Mul(v.graph.Const(onnx.Zeros(v.Dim(-1))).Shift(-least))
	return start.apply("ScatterND", start.shape, attrs{"reduction": "max"}, s.members.Unsqueeze(-1), v)
}
