package word2vec

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/viterin/vek/vek32"
)

// topicCorpus has sentences that each draw on the words of one topic, named like "t2w17".
func topicCorpus(sentences, topics, wordsPerTopic int) *Corpus {
	random := rand.New(rand.NewPCG(1, 2))
	var corpus Corpus
	for range sentences {
		topic, sentence := random.IntN(topics), make([]string, 8)
		for i := range sentence {
			sentence[i] = fmt.Sprintf("t%dw%d", topic, random.IntN(wordsPerTopic))
		}
		corpus.Add(sentence)
	}
	return &corpus
}

func TestWordsOfOneTopicAreCloserThanWordsOfTwo(t *testing.T) {
	vectors, err := Train(t.Context(), topicCorpus(2000, 3, 40))
	require.NoError(t, err)
	require.Len(t, vectors.Words, 120)
	within, across := float32(1), float32(-1)
	for i, a := range vectors.Words {
		for j, b := range vectors.Words[:i] {
			if cosine := vek32.CosineSimilarity(vectors.Row(i), vectors.Row(j)); a[:2] == b[:2] {
				within = min(within, cosine)
			} else {
				across = max(across, cosine)
			}
		}
	}
	assert.Greater(t, within, across+0.2)
}

func TestTrainingGivesTheSameBitsTwice(t *testing.T) {
	first, err := Train(t.Context(), topicCorpus(300, 3, 20))
	require.NoError(t, err)
	second, err := Train(t.Context(), topicCorpus(300, 3, 20))
	require.NoError(t, err)
	assert.Equal(t, first, second)
}

func TestRareWordsGetNoVector(t *testing.T) {
	var corpus Corpus
	vectors, err := Train(t.Context(), &corpus)
	require.NoError(t, err)
	assert.Empty(t, vectors.Words)

	for range minCount {
		corpus.Add([]string{"b", "often", "often", "a"})
	}
	corpus.Add([]string{"once"})
	corpus.Add([]string{"ann", "ann", "ann"}, []string{"ann", "ann", "ann"}) // often, but in one document
	corpus.Add(nil)
	vectors, err = Train(t.Context(), &corpus)
	require.NoError(t, err)
	assert.Equal(t, []string{"often", "a", "b"}, vectors.Words)
}

func TestTrainingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Train(ctx, topicCorpus(100, 1, 5))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestNoiseFollowsCountsToThePowerThreeQuarters(t *testing.T) {
	const draws = 200_000
	noise, drawn := newNoise([]int64{625, 81, 16, 1}), make([]float64, 4)
	var random splitMix
	for range draws {
		drawn[noise.draw(random.next())] += 161.0 / draws
	}
	assert.InDeltaSlice(t, []float64{125, 27, 8, 1}, drawn, 0.5)
}

func TestSigmoidTable(t *testing.T) {
	for x := -8.0; x < 8; x += 0.01 {
		require.InDelta(t, 1/(1+math.Exp(-x)), sigmoid(float32(x)), 0.004)
	}
}

func TestKernelsEqualTheirPlainVersionsBitForBit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	randomRow := func() (r row) {
		for i := range r {
			r[i] = float32(random.NormFloat64())
		}
		return r
	}
	for n := 1; n <= 2*window; n++ {
		table, v, weights := []row{randomRow(), randomRow(), randomRow(), randomRow()}, randomRow(), randomRow()
		ids := make([]int32, n) // with repeats, as a window may have
		for i := range ids {
			ids[i] = random.Int32N(int32(len(table)))
		}
		want, got := randomRow(), randomRow()
		gatherPlain(&want, table, ids, weights[:])
		gather(&got, table, ids, weights[:])
		require.Equal(t, want, got)

		dotsPlain(want[:], table, ids, &v)
		dots(got[:], table, ids, &v)
		require.Equal(t, want, got)

		plain := append([]row(nil), table...)
		scatterPlain(plain, ids, weights[:], &v)
		scatter(table, ids, weights[:], &v)
		require.Equal(t, plain, table)
	}
}
