package suaex

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx/onnxtest"
	"aspectmill/internal/nlp/text"
)

// diners is far too little text for word vectors.
const diners = `The food was excellent.
Our pizza came out burnt and the pasta was bland.
Try the grilled salmon, it is delicious.
The soup needed salt.
Best chocolate cake in town.
The steak was juicy and the salad fresh.
The staff were friendly.
Our waiter ignored us for an hour.
The manager apologised and was very polite.
A rude waitress rolled her eyes at us.
Ask for Zebulonia, she is the most helpful employee.
The price is fair.
Far too expensive, at forty dollars a head.
It cost less than we expected.
Cheap, and good value for money.
We came on a Tuesday in March.
My sister was visiting from Ohio.`

func minilm(t *testing.T) Embed {
	encoder, err := bert.NewEncoder(t.Context(), onnxtest.Runtime(t), bert.Options{Int8: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, encoder.Close()) })
	return encoder.Embed
}

func surveyed(reviews string) (d Domain, sample []Example) {
	d.Vocabulary = Vocabulary{}
	for review := range strings.Lines(reviews) {
		sentences := text.Annotate(review).Sentences
		d.Vocabulary.Merge(VocabularyOf(sentences))
		sample = append(sample, Example{review, Words(sentences[0])})
	}
	return d, sample
}

func TestTheDefaultMethodOnATinyCorpus(t *testing.T) {
	embed := minilm(t)
	fit := func(reviews, categories string) Table {
		d, sample := surveyed(reviews)
		table, err := FitBest(t.Context(), d, parsed(t, categories), sample, Settings{Method: Best}, embed)
		require.NoError(t, err)
		return table
	}
	sort := func(table Table, sentence string) string {
		return table.Sorter(Best.Threshold()).Sort(text.Analyze(sentence).Sentences[0]).Category
	}

	for _, names := range [][]string{{"food", "staff", "price"}, {"cuisine", "personnel", "pricing"}} { // the corpus lacks the second three
		table := fit(diners, strings.Join(names, ","))
		for sentence, want := range map[string]string{
			"The pasta was delicious.":     names[0],
			"What a rude manager!":         names[1],
			"It is expensive.":             names[2],
			"My sister came on a Tuesday.": "",
		} {
			assert.Equal(t, want, sort(table, sentence), sentence)
		}
		assert.Contains(t, table.Words, "salmon")
		assert.NotContains(t, table.Words, "zebulonia", "one review's own word must not outlive it")
	}

	alone := fit(diners, "food")
	assert.Equal(t, "food", sort(alone, "The pizza was burnt."))
	assert.Empty(t, sort(alone, "My sister came on a Tuesday."))
	assert.Equal(t, "staff", sort(fit("", "food,staff"), "The staff."), "with no text at all")
}

func TestAnchorsFavourNamedCategoriesAndDiscountOffTopicSentences(t *testing.T) {
	d := planted("view balcony", "room bed", "march april")
	learnt := d.learnt()
	l := lesson{
		categories: parsed(t, "views,room"), vocabulary: d.Vocabulary, meaning: meaning{learnt: learnt, encoded: newSpace(1), trust: 1},
		examples: []Example{{Words: []string{"view", "bed"}}, {Words: []string{"bed"}}, {Words: []string{"march"}}},
	}
	labels := l.anchors().labels(matrix{{0, 0.5}, {0, 2}, {2, 0}})
	assert.InDeltaSlice(t, []float32{1, 0}, labels[0], 0.01)
	assert.InDeltaSlice(t, []float32{0, 1}, labels[1], 0.01)
	assert.InDeltaSlice(t, []float32{offTopicWeight, 0}, labels[2], 0.01)
}

func TestAnEncodersFailureIsPassedOn(t *testing.T) {
	_, err := FitBest(t.Context(), hotel(), parsed(t, "room"), nil, Settings{Method: Best}, func(context.Context, []string) ([][]float32, error) {
		return nil, assert.AnError
	})
	assert.ErrorIs(t, err, assert.AnError)
}
