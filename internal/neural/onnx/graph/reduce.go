package graph

import "aspectmill/internal/neural/onnx"

// Sum adds along an axis. Like Mean and Max, it keeps the axis with length 1, so the result broadcasts against v.
func (v *Value) Sum(axis int) *Value {
	return v.reduce("ReduceSum", axis).withGradient(func(grad *Value, _ int) *Value {
		return grad.apply("Expand", v.shape, nil, v.runShape())
	})
}

// Mean averages along an axis.
func (v *Value) Mean(axis int) *Value { return v.Sum(axis).Div(v.runDim(axis).Cast(onnx.Float32)) }

// Max takes the greatest element along an axis. Ties share the gradient.
func (v *Value) Max(axis int) *Value {
	y := v.reduce("ReduceMax", axis)
	return y.withGradient(func(grad *Value, _ int) *Value {
		winners := v.Equal(y)
		return winners.Mul(grad.Div(winners.Sum(axis)))
	})
}

// Top returns the greatest elements of the last axis, and their indices. count, [1], says how many. It has no gradient.
func (v *Value) Top(count *Value) (values, indices *Value) {
	shape := v.shapeWith(-1, Any)
	indices = v.apply("TopK", shape, nil, count).as(onnx.Int64)
	indices.second = true
	return v.apply("GatherElements", shape, attrs{"axis": -1}, indices), indices
}

// SumAll adds every element. The result has shape [1].
func (v *Value) SumAll() *Value { return v.Reshape(Any).Sum(0) }

// MeanAll averages every element. The result has shape [1].
func (v *Value) MeanAll() *Value { return v.Reshape(Any).Mean(0) }

// Softmax turns the last axis into probabilities.
func (v *Value) Softmax() *Value {
	y := v.apply("Softmax", v.shape, nil)
	return y.withGradient(func(grad *Value, _ int) *Value { return grad.Sub(grad.Mul(y).Sum(-1)).Mul(y) })
}

// LogSoftmax turns the last axis into log probabilities.
func (v *Value) LogSoftmax() *Value {
	y := v.apply("LogSoftmax", v.shape, nil)
	return y.withGradient(func(grad *Value, _ int) *Value { return grad.Sub(y.Exp().Mul(grad.Sum(-1))) })
}

func (v *Value) reduce(operator string, axis int) *Value {
	return v.apply(operator, v.shapeWith(axis, 1), nil, v.graph.ints(v.axis(axis)))
}

// runDim is the length of an axis as the running graph sees it, with shape [1].
func (v *Value) runDim(axis int) *Value {
	return v.apply("Shape", []int{1}, attrs{"start": v.axis(axis), "end": v.axis(axis) + 1}).as(onnx.Int64)
}
