package graph_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
)

var xor = onnx.Tensors{
	"x":    onnx.Floats([]float32{0, 0, 0, 1, 1, 0, 1, 1}, 4, 2),
	"want": onnx.Floats([]float32{0, 1, 1, 0}, 4, 1),
}

func perceptron(g *graph.Graph) value {
	return g.Input("x", graph.Any, 2).Linear("hidden").Tanh().Dropout(0.05).Linear("output")
}

func newTrainer(t *testing.T, loss value, training graph.Training) *graph.Trainer {
	trainer, err := graph.NewTrainer(onnxtest.Runtime(t), loss, training)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, trainer.Close()) })
	return trainer
}

func xorTrainer(t *testing.T, seed uint64) (*graph.Trainer, graph.Weights) {
	weights, random := graph.Weights{}, rand.New(rand.NewPCG(1, 1))
	weights.AddLinear(random, "hidden", 2, 32)
	weights.AddLinear(random, "output", 32, 1)
	g := graph.NewTraining(weights)
	return newTrainer(t, perceptron(g).Sub(g.Input("want", graph.Any, 1)).Square().MeanAll(), graph.Training{
		Tune:     func(string) graph.Tuning { return graph.Tuning{Rate: 0.05} },
		Schedule: func(step int) float32 { return 1 - float32(step)/500 },
		ClipNorm: 1,
		Seed:     seed,
	}), weights
}

func train(t *testing.T, trainer *graph.Trainer, batch onnx.Tensors, steps int) {
	for range steps {
		_, err := trainer.Step(batch)
		require.NoError(t, err)
	}
}

func TestTrainerLearnsXOR(t *testing.T) {
	trainer, weights := xorTrainer(t, 1)
	train(t, trainer, xor, 500)
	g := graph.New(weights)
	got := onnxtest.Run(t, g.Model(graph.Outputs{"y": perceptron(g)}), xor)
	require.InDeltaSlice(t, xor["want"].Floats, got["y"].Floats, 0.1)
}

func TestTrainingResumesExactlyAndDependsOnTheSeed(t *testing.T) {
	straight, want := xorTrainer(t, 1)
	train(t, straight, xor, 10)
	checkpoint, err := straight.Checkpoint()
	require.NoError(t, err)
	train(t, straight, xor, 10)

	for seed, same := range map[uint64]bool{1: true, 2: false} {
		resumed, got := xorTrainer(t, seed)
		require.Error(t, resumed.Restore(checkpoint[:100]))
		require.NoError(t, resumed.Restore(checkpoint))
		train(t, resumed, xor, 10)
		require.Equal(t, same, slices.Equal(want["hidden.weight"].Floats, got["hidden.weight"].Floats))
	}
}

func TestEachParameterHasItsOwnTuning(t *testing.T) {
	tunings := map[string]graph.Tuning{"frozen": {}, "plain": {Rate: 0.1}, "decayed": {Rate: 0.2, Decay: 0.5}}
	weights := graph.Weights{}
	for name := range tunings {
		weights[name] = onnx.Floats([]float32{1})
	}
	g := graph.NewTraining(weights)
	loss := g.Param("frozen").Add(g.Param("plain")).Add(g.Param("decayed")).Mul(g.Input("x", 1))
	trainer := newTrainer(t, loss, graph.Training{Tune: func(name string) graph.Tuning { return tunings[name] }})

	_, err := trainer.Step(onnx.Tensors{"x": onnx.Floats([]float32{float32(math.NaN())})})
	require.ErrorIs(t, err, graph.ErrDiverged)
	train(t, trainer, onnx.Tensors{"x": onnx.Floats([]float32{3})}, 1)
	for name, want := range map[string]float32{"frozen": 1, "plain": 0.9, "decayed": 0.7} { // Adam's first step is its rate
		require.InDelta(t, want, weights[name].Floats[0], 1e-5, name)
	}
}
