package aspe

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func tallyOf(n int, term string, strength float32) Tally {
	var t Tally
	for range n {
		t.Add(Mention{Label: term, Strength: strength})
	}
	return t
}

func TestTalliesMerge(t *testing.T) {
	var all Tally
	for _, part := range []Tally{tallyOf(1, "okay", 0), tallyOf(3, "good", 0.5), tallyOf(1, "awful", -1)} {
		all.Merge(part)
	}
	assert.Equal(t, []string{"good", "awful"}, all.TopOpinions(2))
	all.Opinions = nil
	assert.Equal(t, Tally{Mentions: 5, Positive: 3, Negative: 1, Neutral: 1, Strength: 50}, all)
}

func TestScoreWeighsEvidenceStrengthAndFrequency(t *testing.T) {
	corpus := tallyOf(1000, "good", 0.5)
	score := func(item Tally, reviews int64) float64 { return item.Score(reviews, corpus, 2000) }
	assert.Greater(t, score(tallyOf(200, "great", 0.75), 400), score(tallyOf(1, "superb", 1), 1), "one review against many")
	assert.Greater(t, score(tallyOf(50, "superb", 1), 100), score(tallyOf(50, "fine", 0.25), 100), "strength")
	assert.Greater(t, score(tallyOf(80, "good", 0.5), 100), score(tallyOf(20, "good", 0.5), 100), "frequency")
	assert.Negative(t, score(tallyOf(10, "awful", -1), 10))
	assert.LessOrEqual(t, score(tallyOf(5000, "superb", 1), 1), 1.0)
	assert.Zero(t, Tally{}.Score(0, Tally{}, 0))
}

func TestQuotabilityPrefersSureStrongAndReadable(t *testing.T) {
	const sentence = "The tone is superb for the money."
	best := Pair{Candidate: Candidate{Confidence: 0.9}, Strength: -1}
	for _, worse := range []float32{
		Pair{Candidate: Candidate{Confidence: 0.4}, Strength: -1}.Quotability(sentence),
		Pair{Candidate: Candidate{Confidence: 0.9}, Strength: -0.2}.Quotability(sentence),
		best.Quotability("Bad."),
		best.Quotability(strings.Repeat(sentence, 20)),
	} {
		assert.Less(t, worse, best.Quotability(sentence))
	}
}
