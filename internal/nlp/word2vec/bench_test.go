//go:build unix

package word2vec

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/testbed/cputime"
)

// BenchmarkTrain trains on the text file that WORD2VEC_TEXT names, a sentence a line, or on generated text.
// bench/word2vec_gensim.py is its peer.
func BenchmarkTrain(b *testing.B) {
	corpus := topicCorpus(20_000, 50, 100)
	if path := os.Getenv("WORD2VEC_TEXT"); path != "" {
		content, err := os.ReadFile(path)
		require.NoError(b, err)
		corpus = &Corpus{}
		for line := range strings.Lines(string(content)) {
			corpus.Add(strings.Fields(line))
		}
	}
	words := 0
	for _, count := range corpus.counts {
		words += int(count)
	}
	start := cputime.Seconds()
	for b.Loop() {
		_, err := Train(b.Context(), corpus)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(b.N*Passes*words)/(cputime.Seconds()-start), "words/cpu-s")
}
