package bert_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
	"aspectmill/internal/nlp/text"
)

// drift returns the greatest distance between two encodings of a document, as a share of the first's norm.
func drift(t *testing.T, want, got []bert.Encoding) (drift float32) {
	for i := range want {
		require.Equal(t, want[i].Spans, got[i].Spans)
		drift = max(drift, vek32.Distance(want[i].Vectors.Floats, got[i].Vectors.Floats)/vek32.Norm(want[i].Vectors.Floats))
	}
	return drift
}

func watch(e *bert.Encoder) *[][2]int {
	var batches [][2]int
	e.WatchBatches(func(windows, length int) { batches = append(batches, [2]int{windows, length}) })
	return &batches
}

func TestACardsPaddedFloat16BatchesStayCloseToTheProcessor(t *testing.T) {
	var docs []text.Doc
	for pieces := 2; pieces <= 20; pieces++ {
		docs = append(docs, randomDocs(rand.New(rand.NewPCG(1, uint64(pieces))), 1, pieces)...)
	}
	card := encoderOn(t, onnx.Rehearsal, bert.Options{})
	batches := watch(card)
	got := drift(t, encode(t, encoder(t, bert.Options{}), docs...), encode(t, card, docs...))
	t.Log("drift:", got)
	assert.Less(t, got, float32(0.005))
	assert.Greater(t, got, float32(1e-4), "float32 would be closer")
	assert.Equal(t, [][2]int{{15, 16}, {4, 20}}, *batches)
}

func TestAModelThatOverflowsFloat16RunsInFloat32(t *testing.T) {
	options := bert.Options{Layers: 1, Name: miniFolder(t, func(_ map[string]any, weights graph.Weights) {
		vek32.MulNumber_Inplace(weights["bert.encoder.layer.0.intermediate.dense.weight"].Floats, 1e7)
	})}
	review := doc("Nice tone!")
	got := drift(t, encode(t, encoder(t, options), review), encode(t, encoderOn(t, onnx.Rehearsal, options), review))
	assert.Less(t, got, float32(1e-5))
}

func TestBatchesShrinkWhenMemoryRunsOut(t *testing.T) {
	options := bert.Options{Layers: 1, Name: miniFolder(t, func(map[string]any, graph.Weights) {})}
	docs := slices.Repeat([]text.Doc{doc("Nice tone!"), doc("Tone tone nice, tone nice tone nice nice tone tone, tone!")}, 128)
	want := encode(t, encoder(t, options), docs...)

	onnxtest.LimitMemory(t, 24<<20)
	card := encoderOn(t, onnx.Rehearsal, options)
	batches := watch(card)
	assert.Less(t, drift(t, want, encode(t, card, docs...)), float32(0.005))
	t.Log(*batches)
	require.Greater(t, len(*batches), 2)
	assert.Equal(t, [][2]int{{256, 16}, {128, 16}}, (*batches)[:2])
}
