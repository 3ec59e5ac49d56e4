package statements

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx/onnxtest"
	"aspectmill/internal/neural/tagger"
	"aspectmill/internal/nlp/text"
)

func encode(t testing.TB, reviews ...string) (docs []text.Doc, encodings []bert.Encoding) {
	shipped, err := tagger.Open(t.Context(), onnxtest.Runtime(t), tagger.Options{})
	require.NoError(t, err)
	defer func() { require.NoError(t, shipped.Close()) }()
	for _, review := range reviews {
		docs = append(docs, text.Analyze(review))
	}
	_, encodings, err = shipped.Encode(t.Context(), docs)
	require.NoError(t, err)
	return docs, encodings
}

// find is [Finder.Find] in plain Go, for one text.
func (m *Model) find(doc text.Doc, encoding bert.Encoding, sections ...Section) []Statement {
	return m.settle(doc, clauses(doc), sections, func(c clause) ([]float32, Vector, float32) {
		return m.weigh(m.readText(c.In(doc.Text)), tokensIn(encoding, c.Span))
	})
}

func find(t testing.TB, reviews ...string) (found [][]Statement) {
	docs, encodings := encode(t, reviews...)
	for i, doc := range docs {
		found = append(found, Shipped().find(doc, encodings[i]))
	}
	return found
}

func TestShippedModelReadsTheShippedTagger(t *testing.T) {
	info, err := tagger.Describe(nil)
	require.NoError(t, err)
	assert.Equal(t, info.Digest, Shipped().Tagger, "run `aspectmill train statements` again after training the tagger")
}

func TestFind(t *testing.T) {
	for review, want := range map[string][]string{
		"They charged me after I cancelled.":    {"problem negative They charged me after I cancelled."},
		"I can't log in":                        {"problem negative I can't log in"},
		"Please add a dark mode.":               {"request negative Please add a dark mode."},
		"Very disappointed.":                    {"verdict negative Very disappointed."},
		"We stayed here in May. Love it!":       {"verdict positive Love it!"},
		"The bed was comfy but the wifi drops.": {"praise positive The bed was comfy", "problem negative the wifi drops."},
		"":                                      nil,
		"<br />":                                nil,
	} {
		var got []string
		for _, s := range find(t, review)[0] {
			got = append(got, fmt.Sprint(s.Kind, " ", s.Polarity, " ", s.In(review)))
		}
		assert.Equal(t, want, got)
	}
}

func TestSectionsAreEvidence(t *testing.T) {
	for _, c := range []struct {
		review string
		side   Polarity
		want   []Kind
	}{
		{"Pension", Positive, []Kind{Praise}},
		{"Pension, parking", Negative, []Kind{Problem, Problem}},
		{"The staff are lovely.", Negative, []Kind{Praise}},
		{"Nothing at all", Negative, nil},
	} {
		docs, encodings := encode(t, c.review)
		var got []Kind
		for _, s := range Shipped().find(docs[0], encodings[0], Section{text.Span{End: int32(len(c.review))}, c.side}) {
			got = append(got, s.Kind)
		}
		assert.Equal(t, c.want, got, c.review)
	}
}

func TestVectorDependsOnTheWordsAlone(t *testing.T) {
	const statement = "The zip broke after a week."
	found := find(t, statement, "Lovely colour. "+statement)
	assert.Equal(t, Shipped().Embed(statement), found[0][0].Vector)
	assert.Equal(t, found[0][0].Vector, found[1][len(found[1])-1].Vector)
	assert.Zero(t, Shipped().Embed(" "))
}

func TestParaphrasesAreNearerThanOtherReasonsWithTheSameNoun(t *testing.T) {
	for _, c := range [][3]string{
		{"The box is too expensive", "Poor value for the money", "The box came a month late"},
		{"The staff were impolite", "A very unfriendly receptionist", "The staff lost our booking"},
	} {
		anchor, same, other := Shipped().Embed(c[0]), Shipped().Embed(c[1]), Shipped().Embed(c[2])
		assert.Greater(t, anchor.Similarity(&same), anchor.Similarity(&other), c[0])
		assert.InDelta(t, 1, anchor.Similarity(&anchor), 0.01)
	}
}

func TestDecideAddsUpASide(t *testing.T) {
	assert.Equal(t, request, decide([]float32{problem: 0.2, request: 0.25, badVerdict: 0.2, none: 0.35}))
}

func TestLoadRefusesOtherFiles(t *testing.T) {
	_, err := Load([]byte("weights"))
	assert.ErrorContains(t, err, "not a safetensors file")
}
