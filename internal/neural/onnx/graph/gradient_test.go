package graph_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
)

type value = *graph.Value

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	indices := func(v value, data []int64, shape ...int) value { return v.Graph().Const(onnx.Ints(data, shape...)) }
	positive := func(v value) value { return v.Square().Shift(0.5) }
	cases := []struct {
		name string
		a, b []int
		f    func(a, b value) value
	}{
		{"add", []int{2, 3, 4}, []int{4}, value.Add},
		{"sub", []int{3, 1}, []int{2, 1, 4}, value.Sub},
		{"mul", []int{3, 4}, []int{3, 1}, value.Mul},
		{"div", []int{1, 4}, []int{3, 4}, func(a, b value) value { return a.Div(positive(b)) }},
		{"relu", []int{3, 4}, nil, func(a, _ value) value { return a.Relu() }},
		{"tanh", []int{3, 4}, nil, func(a, _ value) value { return a.Tanh() }},
		{"sigmoid", []int{3, 4}, nil, func(a, _ value) value { return a.Sigmoid() }},
		{"softplus", []int{3, 4}, nil, func(a, _ value) value { return a.Softplus() }},
		{"gelu", []int{3, 4}, nil, func(a, _ value) value { return a.Gelu() }},
		{"log", []int{3, 4}, nil, func(a, _ value) value { return a.Square().Shift(1).Log() }},
		{"exp", []int{3, 4}, nil, func(a, _ value) value { return a.Exp() }},
		{"sqrt", []int{3, 4}, nil, func(a, _ value) value { return positive(a).Sqrt() }},
		{"sum", []int{2, 3, 4}, nil, func(a, _ value) value { return a.Sum(1) }},
		{"mean", []int{3, 4}, nil, func(a, _ value) value { return a.Mean(0) }},
		{"mean all", []int{3, 4}, nil, func(a, _ value) value { return a.MeanAll() }},
		{"max", []int{2, 3, 4}, nil, func(a, _ value) value { return a.Max(-2) }},
		{"max of ties", []int{3, 1}, nil, func(a, _ value) value { return graph.Concat(1, a, a).Max(1) }},
		{"softmax", []int{3, 4}, nil, func(a, _ value) value { return a.Softmax() }},
		{"log softmax", []int{3, 4}, nil, func(a, _ value) value { return a.LogSoftmax() }},
		{"reshape", []int{3, 4}, nil, func(a, _ value) value { return a.Reshape(graph.Keep, 2, 2) }},
		{"squeeze", []int{3, 1, 4}, nil, func(a, _ value) value { return a.Squeeze(1).Unsqueeze(-1) }},
		{"flatten", []int{2, 3, 4}, nil, func(a, _ value) value { return a.Flatten().Slice(1, 0, 2).Unflatten(a) }},
		{"transpose", []int{2, 3, 4}, nil, func(a, _ value) value { return a.Transpose(1, 2, 0) }},
		{"concat columns", []int{3, 2}, []int{3, 4}, func(a, b value) value { return graph.Concat(-1, a, b, a) }},
		{"concat rows", []int{2, 4}, []int{3, 4}, func(a, b value) value { return graph.Concat(0, a, b) }},
		{"slice", []int{3, 5}, nil, func(a, _ value) value { return a.Slice(-1, 1, 3) }},
		{"slice between transposes", []int{2, 4, 3}, []int{2, 3, 3}, func(a, b value) value {
			return b.MatMul(a.Transpose(0, 2, 1).Slice(1, 1, 3).T().Slice(1, 0, 3))
		}},
		{"matmul", []int{3, 4}, []int{4, 2}, value.MatMul},
		{"matmul by one matrix", []int{2, 3, 4}, []int{4, 2}, value.MatMul},
		{"matmul by a batch", []int{2, 3, 4}, []int{2, 4, 5}, value.MatMul},
		{"matmul of one matrix", []int{3, 4}, []int{2, 4, 5}, value.MatMul},
		{"gather", []int{3, 4}, nil, func(a, _ value) value { return a.Gather(indices(a, []int64{2, 0, 2})) }},
		{"gather from a vector", []int{3}, nil, func(a, _ value) value { return a.Gather(indices(a, []int64{2, 0, 2, 2}, 2, 2)) }},
		{"segment sum", []int{4, 2}, []int{3}, func(a, b value) value { return a.SegmentSum(indices(a, []int64{2, 0, 2, 2}), b) }},
		{"convolution of width 4", []int{5, 2}, []int{8, 3}, func(a, b value) value {
			return a.Gather(indices(a, []int64{0, 1, 2, 3, 1, 2, 3, 4}, 2, 4)).Reshape(graph.Any, 8).MatMul(b)
		}},
		{"linear", []int{2, 3, 4}, nil, func(a, _ value) value { return a.Linear("linear") }},
		{"self-attention", []int{2, 3, 12}, nil, func(a, _ value) value { return a.SelfAttention(2) }},
		{"layer norm", []int{2, 3, 4}, nil, func(a, _ value) value { return a.LayerNorm("norm", 1e-5) }},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			point := graph.Weights{
				"linear.weight": graph.Normal(random, 1, 4, 2), "linear.bias": graph.Normal(random, 1, 2),
				"norm.weight": graph.Normal(random, 1, 4), "norm.bias": graph.Normal(random, 1, 4),
				"a": graph.Normal(random, 1, c.a...), "b": graph.Normal(random, 1, c.b...),
			}
			checkGradients(t, point, c.f)
		})
	}
}

// checkGradients compares the gradient of a weighted sum of f(a, b) with central differences, for every tensor of point.
func checkGradients(t *testing.T, point graph.Weights, f func(a, b value) value) {
	g := graph.NewTraining(point)
	var names []string
	var sources []value
	for name, tensor := range point { // an input takes the place of the parameter of the same name
		shape := append([]int{graph.Any}, tensor.Shape[1:]...)
		if tensor.Shape[0] == 1 {
			shape[0] = 1
		}
		names, sources = append(names, name), append(sources, g.Input(name, shape...))
	}
	y := f(g.Input("a"), g.Input("b")).Reshape(graph.Any)
	size := onnxtest.Run(t, g.Model(graph.Outputs{"y": y}), onnx.Tensors(point))["y"].Size()
	loss := y.Mul(g.Const(graph.Normal(rand.New(rand.NewPCG(3, 4)), 1, size))).SumAll()

	outputs := graph.Outputs{"loss": loss}
	for i, grad := range graph.Gradients(loss, sources...) {
		if grad != nil {
			outputs["d "+names[i]] = grad
		}
	}
	session := onnxtest.Session(t, g.Model(outputs))
	run := func() onnx.Tensors {
		result, err := session.Run(onnx.Tensors(point))
		require.NoError(t, err)
		return result
	}

	const step = 2e-3
	exact := run()
	for name, tensor := range point {
		grad, ok := exact["d "+name]
		if !ok {
			grad = onnx.Zeros(tensor.Shape...)
		}
		require.Equal(t, tensor.Shape, grad.Shape, name)
		for i, x := range tensor.Floats {
			tensor.Floats[i] = x + step
			above := run()["loss"].Floats[0]
			tensor.Floats[i] = x - step
			below := run()["loss"].Floats[0]
			tensor.Floats[i] = x
			require.InDelta(t, (above-below)/(2*step), grad.Floats[i], 5e-3, "%s[%d]", name, i)
		}
	}
}
