package gold_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/testbed/gold"
)

func file(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pairs.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

const strap = `{"review_id": "1", "text": "😍 The strap is soft. Love it", "pairs": [` +
	`{"aspect": [6, 11], "opinion": [15, 19], "polarity": "positive"},` +
	`{"aspect": null, "opinion": [21, 25], "polarity": "positive"}]}`

func TestReadTurnsCodePointsIntoBytes(t *testing.T) {
	reviews, err := gold.Read(file(t, strap+"\n\n"))
	require.NoError(t, err)
	review := reviews[0]
	assert.Equal(t, "strap", review.Pairs[0].Aspect.In(review.Text))
	assert.Equal(t, "soft", review.Pairs[0].Opinion.In(review.Text))
	assert.True(t, review.Pairs[1].Aspect.Empty())
}

func TestReadNamesTheLineAndTheFault(t *testing.T) {
	for line, want := range map[string]string{
		`{"text": "ok", "pairs": [{"opinion": [0, 9], "polarity": "neutral"}]}`: ":2: opinion: [0 9] is not a span",
		`{"text": "ok", "pairs": [{"opinion": [0, 2], "polarity": "POS"}]}`:     `:2: polarity "POS"`,
		`{"review_id": "a"}`: `:2: no "text"`,
		`text,pairs`:         ":2: invalid character",
	} {
		_, err := gold.Read(file(t, strap+"\n"+line))
		assert.ErrorContains(t, err, want)
	}
}

func TestScoreMatchesEachLabelOnce(t *testing.T) {
	reviews, err := gold.Read(file(t, strap))
	require.NoError(t, err)
	predicted, err := gold.ReadPredictions(file(t, `
{"review_id": 1, "aspect_start": 2, "aspect_end": 11, "opinion_start": 15, "opinion_end": 19, "polarity": "negative"}
{"review_id": 1, "aspect_start": 6, "aspect_end": 11, "opinion_start": 15, "opinion_end": 19, "polarity": "positive"}
{"review_id": 1, "aspect": "ItemTok", "opinion_start": 21, "opinion_end": 25, "polarity": "positive"}
{"review_id": 2, "aspect": "ItemTok", "opinion_start": 21, "opinion_end": 25, "polarity": "positive"}`), reviews)
	require.NoError(t, err)
	assert.Equal(t, gold.Scores{Precision: 66.7, Recall: 100, F1: 80, ExactF1: 40, PolarityAccuracy: 50},
		gold.Score(reviews, predicted))
}

func TestScoreRefusesLongSpansAndIgnoresUnmarkedItem(t *testing.T) {
	tone, nice := text.Span{Start: 5, End: 9}, text.Span{Start: 0, End: 4}
	reviews := []gold.Review{{Text: "Nice tone for the money", Pairs: []gold.Pair{{Aspect: tone, Opinion: nice}}}}
	assert.Zero(t, gold.Score(reviews, [][]gold.Pair{{{Aspect: text.Span{End: 23}, Opinion: nice}}}).F1)
	assert.EqualValues(t, 100, gold.Score(reviews, [][]gold.Pair{{{Opinion: nice}, {Aspect: tone, Opinion: nice}}}).F1)
}

func FuzzRead(f *testing.F) {
	f.Add(strap)
	f.Fuzz(func(t *testing.T, content string) {
		reviews, _ := gold.Read(file(t, content))
		for _, review := range reviews {
			for _, pair := range review.Pairs {
				assert.NotEmpty(t, pair.Opinion.In(review.Text))
			}
		}
	})
}

func TestReadCategories(t *testing.T) {
	const row = `{"review_id": 7, "category": "food"}` + "\n"
	categories, err := gold.ReadCategories(file(t, row))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"7": "food"}, categories)

	for content, want := range map[string]string{"": "has no rows", row + row: ":2: each row needs"} {
		_, err := gold.ReadCategories(file(t, content))
		assert.ErrorContains(t, err, want)
	}
}
