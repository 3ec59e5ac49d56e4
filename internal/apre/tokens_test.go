package apre

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
)

func TestPaddingDoesNotReachAReviewsVector(t *testing.T) {
	layers := TokenLayers{Weights: newTokenWeights(embeddingWidth, narrow, 3)}
	layers.Weights["convolution.bias"] = graph.Normal(rand.New(rand.NewPCG(1, 1)), 1, narrow.Width)
	session, feeder := onnxtest.Session(t, layers.Model()), tokenFeeder{layers: layers}
	long := ToHalves(embed("one two three four five six seven eight").Floats)
	for _, text := range []string{"", "short", "a few more words here"} {
		tokens := ToHalves(embed(text).Floats)
		alone, err := session.Run(feeder.reviews("", []Halves{tokens}))
		require.NoError(t, err)
		padded, err := session.Run(feeder.reviews("", []Halves{long, tokens}))
		require.NoError(t, err)
		assert.InDeltaSlice(t, alone["review"].Floats, padded["review"].Row(1), 1e-5, text)
	}
}

func TestNewReviewSumsTheOpinionsOnEachAspect(t *testing.T) {
	vectors := Vectors{Review: make(Halves, 2*4*2), Opinions: ToHalves([]float32{1, 2, 10, 20, 100, 200, 7, 7})}
	review := NewReview(vectors, []Opinion{{Aspect: 5, Polarity: 1, Row: 0}, {Aspect: 2, Polarity: -1, Row: 1}, {Aspect: 5, Polarity: 1, Row: 2}})
	assert.Equal(t, []Attitude{{2, 1, -1}, {5, 2, 2}}, review.Attitudes)
	assert.Equal(t, []float32{10, 20, 101, 202}, review.Opinions.AppendTo(nil))
}
