package bert_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
)

func hiddenOf(t *testing.T, m *bert.Model, g *graph.Graph) []float32 {
	batch := m.Batch(m.Windows(doc("The strap is soft and durable."), bert.MaxWindow))
	return onnxtest.Run(t, g.Model(graph.Outputs{"y": m.Forward(g, 0)}), batch)["y"].Floats
}

func TestTheTrainingGraphComputesWhatTheFusedOneDoes(t *testing.T) {
	m := model(t)
	weights, err := m.Weights(2)
	require.NoError(t, err)
	require.InDeltaSlice(t, hiddenOf(t, m, graph.New(weights)), hiddenOf(t, m, graph.NewTraining(weights)), 1e-4)
}

func TestPruningRemovesThePartsThatDoNothing(t *testing.T) {
	m := model(t)
	weights, err := m.Weights(2)
	require.NoError(t, err)
	for row := range 384 { // every third head of layer 0
		if row/32%3 == 0 {
			clear(weights["layer.0.combine.weight"].Row(row))
		}
	}
	for row := range 1536 / 2 { // every other neuron of layer 1
		clear(weights["layer.1.contract.weight"].Row(2 * row))
	}
	before := hiddenOf(t, m, graph.New(weights))

	importance, want := bert.Importance{}, []bert.Shape{{Heads: 8, Neurons: 1536}, {Heads: 12, Neurons: 768}}
	m.Observe(importance, weights, func(name string) onnx.Tensor { return weights[name] })
	m.Prune(weights, importance, m.Cost(want...))
	require.True(t, slices.Equal(want, m.Shapes(weights)), m.Shapes(weights))
	require.InDeltaSlice(t, before, hiddenOf(t, m, graph.New(weights)), 1e-4)
}
