package statements

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
)

const (
	toyVocabulary  = "[PAD]\n[UNK]\n[CLS]\n[SEP]\nbroke\nsnapped\nlovely\nit\n"
	toyTaggerWidth = 8
)

// toyCourse has two wordings of one problem, which the teacher takes for unrelated, and one praise.
func toyCourse(random *rand.Rand) (c course) {
	direction := func() []float32 { return unit(graph.Normal(random, 1, Dimensions).Floats) }
	for id := range int32(8) {
		c.words = append(c.words, example{pieces: []int32{id}, target: direction()})
	}
	for i, kind := range []string{"problem", "problem", "praise"} {
		c.labelled = append(c.labelled, example{
			pieces: []int32{7, int32(4 + i)}, target: direction(), kinds: []string{kind}, reason: 1 + i/2,
			tokens: graph.Normal(random, 1, 2*toyTaggerWidth).Floats,
		})
	}
	c.reasonKinds = []string{"problem", "praise"}
	return c
}

func TestTrainedModelFollowsItsLabelsAndItsGraph(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	c := toyCourse(random)
	weights := c.firstWeights(toyTaggerWidth, random)
	require.NoError(t, c.learn(t.Context(), onnxtest.Runtime(t), weights, 30, random))
	file, err := c.finish(weights, []byte(toyVocabulary), "")
	require.NoError(t, err)
	m, err := Load(file)
	require.NoError(t, err)

	g := graph.New(weights)
	out := forward(g, 0)
	batch := c.addLabels(inputs(c.labelled, 0, random), c.labelled, toyTaggerWidth)
	want := onnxtest.Run(t, g.Model(graph.Outputs{"vector": out.vector, "p": out.probabilities(toyTaggerWidth, 0)}),
		onnx.Tensors{piecesInput: batch[piecesInput], tokensInput: batch[tokensInput]})
	for i, e := range c.labelled {
		reading := m.read(e.pieces)
		p := m.classify(reading, e.tokens)
		assert.InDeltaSlice(t, want["vector"].Row(i), m.direction(reading), 0.01)
		assert.InDeltaSlice(t, want["p"].Row(i), p, 0.01)
		assert.Equal(t, e.kinds[0], classes[decide(p)].label)
	}
	assert.Greater(t, m.Chance("it broke", Problem), m.Chance("it lovely", Problem))
}

func TestSpaceShrinksWhatVariesWithinAReason(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const width, noun = Dimensions + 4, 0
	reasons := make([][][]float32, 200)
	for i := range reasons {
		centre := graph.Normal(random, 1, width).Floats
		for range 3 {
			wording := slices.Clone(centre)
			wording[noun] = 30 * float32(random.NormFloat64())
			reasons[i] = append(reasons[i], wording)
		}
	}
	space, err := fitSpace(slices.Concat(reasons...), reasons, random)
	require.NoError(t, err)
	var before, after float32
	for _, wordings := range reasons {
		a, b := NewVector(space.apply(wordings[0])), NewVector(space.apply(wordings[1]))
		before, after = before+vek32.CosineSimilarity(wordings[0], wordings[1]), after+a.Similarity(&b)
	}
	assert.Less(t, before/200, float32(0.4))
	assert.Greater(t, after/200, float32(0.85))
}

func TestMemoSurvivesARecordCutShort(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memo")
	keys := []string{"a", "bb", "a"}
	get := func() (computed []int) {
		m, err := openMemo(path)
		require.NoError(t, err)
		rows, err := m.get(keys, func(missing []int) (rows [][]float32, _ error) {
			for _, i := range missing {
				computed, rows = append(computed, i), append(rows, []float32{float32(len(keys[i]))})
			}
			return rows, nil
		})
		require.NoError(t, err)
		require.NoError(t, m.file.Close())
		assert.Equal(t, [][]float32{{1}, {2}, {1}}, rows)
		return computed
	}
	assert.Equal(t, []int{0, 1}, get())
	require.NoError(t, os.Truncate(path, 2*(memoHeader+4)-1))
	assert.Equal(t, []int{1}, get())
	assert.Empty(t, get())
}
