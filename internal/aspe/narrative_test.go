package aspe_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
)

func TestWithoutNarrativeKeepsWhatMayHoldAPair(t *testing.T) {
	const narrative = "I ordered this on Monday for my daughter, who is going to college in the fall. "
	for _, opinion := range []string{"The screen is bright.", "It stopped working after two days.", "Five stars", "The zip broke."} {
		doc := text.Analyze(narrative + opinion)
		var kept []string
		for _, sentence := range aspe.WithoutNarrative(doc, aspe.Candidates(doc)).Sentences {
			kept = append(kept, sentence.In(doc.Text))
		}
		assert.Equal(t, []string{opinion}, kept)
		assert.Len(t, doc.Sentences, 2, "the caller's are left alone")
	}
}

func TestFitNarrativeLearnsWhereTheTaggerFindsPairs(t *testing.T) {
	pair := aspe.Tagged{Aspect: text.Span{Start: 4, End: 10}, Opinion: text.Span{Start: 14, End: 20}, Polarity: aspe.Positive, Score: 0.9}
	docs := slices.Repeat([]text.Doc{text.Analyze("The screen is bright. It came on Monday.")}, 50)
	weights := aspe.FitNarrative(docs, slices.Repeat([][]aspe.Tagged{{pair}}, len(docs)))
	assert.Positive(t, weights["bright"])
	assert.Negative(t, weights["come"])
}
