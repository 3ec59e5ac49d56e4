package graph_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
)

func TestInt8StaysCloseAndCannotSaturate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	weights := graph.Weights{}
	weights.AddLinear(random, "layer", 64, 16)
	weights["layer.bias"] = graph.Normal(random, 1, 16)
	batch := onnx.Tensors{"x": graph.Normal(random, 1, 50, 64)}
	batch["x"].Floats[3] = 20 // an outlier, as BERT has
	build := func() (*graph.Graph, value) {
		g := graph.New(weights)
		return g, g.Input("x", graph.Any, 64).Linear("layer")
	}
	run := func() []float32 {
		g, y := build()
		return onnxtest.Run(t, g.Model(graph.Outputs{"y": y}), batch)["y"].Floats
	}
	want := run()

	g, _ := build()
	ranges, err := g.Calibrate(onnxtest.Runtime(t), []onnx.Tensors{batch})
	require.NoError(t, err)
	weights.Quantize("layer", ranges["layer"])
	require.Len(t, weights["layer.weight"].Bytes, 64*16)
	for _, b := range weights["layer.weight"].Bytes { // two products must fit in sixteen bits
		require.InDelta(t, 0, 2*255*int(int8(b)), 32767)
	}
	require.InDeltaSlice(t, want, run(), 0.2)

	weights.Dequantize()
	require.Len(t, weights, 2)
	require.InDeltaSlice(t, want, run(), 0.2)
}
