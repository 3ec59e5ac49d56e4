package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
)

func TestGroupsPoolTheirOwnRowsAndAnEmptyOneGivesZeros(t *testing.T) {
	g := graph.New(nil)
	x, groups := g.Input("x", graph.Any, 2), g.Groups("groups")
	inputs := onnx.Tensors{"x": onnx.Floats([]float32{1, -2, 3, -4, 5, -6}, 3, 2)}
	graph.SetGroups(inputs, "groups", []int{2, 0, 1})
	got := onnxtest.Run(t, g.Model(graph.Outputs{"sum": groups.Sum(x), "mean": groups.Mean(x), "max": groups.Max(x)}), inputs)
	assert.Equal(t, []float32{4, -6, 0, 0, 5, -6}, got["sum"].Floats)
	assert.Equal(t, []float32{2, -3, 0, 0, 5, -6}, got["mean"].Floats)
	assert.Equal(t, []float32{3, -2, 0, 0, 5, -6}, got["max"].Floats)
}

func TestANarrowOutputIsBytesThatWidenToNearlyTheSame(t *testing.T) {
	g, x := graph.NewForCard(nil), []float32{0, 0, 0, -300, 70, 1, 0.01, 0.002, -0.007}
	got := onnxtest.Run(t, g.Model(graph.Outputs{"y": g.Input("x", graph.Any, 3)}.Narrow("y")), onnx.Tensors{"x": onnx.Floats(x, 3, 3)})
	assert.Len(t, got["y"].Bytes, len(x))
	graph.Widen(got)
	assert.Len(t, got, 1)
	for row, largest := range []float64{0, 300, 0.01} {
		assert.InDeltaSlice(t, x[3*row:][:3], got["y"].Row(row), 0.004*largest)
	}
}
