package apre

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/apre/planted"
)

func TestVariants(t *testing.T) {
	f := newFixture(t, planted.New(5, 120, 30, 10).Reviews)
	f.Epochs = 3
	network, _ := f.trained(t)

	t.Run("ablations show that the channels hold the gain", func(t *testing.T) {
		scores, err := f.Ablate(t.Context(), network)
		require.NoError(t, err)
		gains := map[string]float64{}
		for _, score := range scores {
			gains[score.Name] = score.Gain
		}
		assert.Less(t, gains["APRE without both channels"], 0.1)
		assert.Greater(t, gains["APRE without the implicit channel"], 0.3)
		assert.Greater(t, gains["APRE without the implicit channel"], gains["APRE without the explicit channel"])
	})

	t.Run("the whole graph equals its two halves", func(t *testing.T) {
		whole := Network{Weights: network.Weights.Clone()}
		maps.Copy(whole.Weights, f.layers.Weights)
		want, err := f.outputs(network, stored{f.Training}, f.Sample.Test)
		require.NoError(t, err)
		got, err := f.outputs(whole, &unfrozen{stored{f.Training}, f.texts, [2]tokenFeeder{{layers: f.layers}, {layers: f.layers}}}, f.Sample.Test)
		require.NoError(t, err)
		for row := range want {
			require.InDelta(t, want[row].Explicit, got[row].Explicit, 2e-3)
			require.InDelta(t, want[row].Implicit, got[row].Implicit, 2e-3)
		}
	})

	t.Run("end to end", func(t *testing.T) {
		f.Batch = 10
		score, err := f.TrainEndToEnd(t.Context(), f.layers, f.texts)
		require.NoError(t, err)
		assert.Greater(t, score.Gain, 0.3)
	})
}
