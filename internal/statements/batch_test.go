package statements

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/onnx/onnxtest"
	"aspectmill/internal/testbed/demo"
)

func TestFinderAgreesWithPlainGo(t *testing.T) {
	reviews := []string{"", "<br />", "ok", "I tried to log in but it doesn't work."}
	for review := range demo.Reviews(30, 1) {
		reviews = append(reviews, review.Text)
	}
	docs, encodings := encode(t, reviews...)
	texts := make([]Text, len(docs))
	for i := range docs {
		texts[i] = Text{Doc: docs[i], Encoding: encodings[i]}
	}
	finder, err := Shipped().NewFinder(onnxtest.Runtime(t))
	require.NoError(t, err)
	defer func() { require.NoError(t, finder.Close()) }()
	found, err := finder.Find(t.Context(), texts)
	require.NoError(t, err)
	require.Greater(t, len(slices.Concat(found...)), 2*clausesAtOnce)

	for i, got := range found {
		want := Shipped().find(docs[i], encodings[i])
		require.Len(t, got, len(want), reviews[i])
		for j := range want {
			assert.InDeltaSlice(t, want[j].Vector.Floats(), got[j].Vector.Floats(), 1.1/vectorLength)
			got[j].Vector = want[j].Vector
		}
		assert.Equal(t, want, got)
	}
}
