package suaex

import (
	"context"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"
)

// Example is a sentence of the sample that the default method learns from.
type Example struct {
	Text  string
	Words []string // see [Words]
}

// The default method's constants, tuned on the restaurant15 and laptop15 development sets.
const (
	encodedWords  = 2500  // the commonest words get a vector from the encoder
	suaexWeight   = 1.5   // of SUAEx in the first labels; the encoder's own view weighs 1
	marginWeight  = 2     // and of the margins, which know the concerns and the user's examples
	learntWeight  = 0.7   // of the mean word vector among the classifier's features
	teachPenalty  = 0.015 // ridge penalty, as a share of the features' sum of squares
	teachRounds   = 8
	firstWeight   = 0.15 // of the first labels in every round, which keeps a category from drifting off its name
	boundaryShare = 0.45 // a category starts this far from the common mean towards its members' mean
	priorWeight   = 0.3
	fewExamples   = 15 // with this many examples, the classifier and the first labels count the same
)

// FitBest returns the table of the default method. SUAEx and the encoder label the sample, a classifier learns from
// those labels and then from its own, and its scores are distilled into a vote for each word.
func FitBest(ctx context.Context, d Domain, categories []Category, sample []Example, settings Settings, embed Embed) (Table, error) {
	if len(categories) == 0 {
		return Table{}, nil
	}
	byEncoder, err := encoded(ctx, embed, slices.Concat(allReferences(categories), d.Vocabulary.commonest(encodedWords)))
	if err != nil {
		return Table{}, err
	}
	learnt := d.learnt()
	l := lesson{categories: categories, vocabulary: d.Vocabulary, meaning: newMeaning(learnt, byEncoder)}
	if l.atlas, err = newAtlas(ctx, embed, categories); err != nil {
		return Table{}, err
	}
	l.examples = slices.Concat(sample, l.referenceExamples(), l.atlas.examples())
	texts := make([]string, len(l.examples))
	for i, example := range l.examples {
		texts[i] = example.Text
	}
	if l.sentences, err = embed(ctx, texts); err != nil {
		return Table{}, err
	}
	for _, v := range l.sentences {
		unit(v)
	}
	l.listWords()
	if err := l.prepareRegression(); err != nil {
		return Table{}, err
	}
	margins, err := l.margins()
	if err != nil {
		return Table{}, err
	}
	scores, err := l.teach(l.firstLabels(learnt, byEncoder, margins, settings.withDefaults()))
	if err != nil {
		return Table{}, err
	}
	return l.distil(scores, margins)
}

// lesson is what the classifier learns from.
type lesson struct {
	categories []Category
	vocabulary Vocabulary
	meaning    meaning
	examples   []Example
	sentences  matrix // [examples, encoder's dim]
	atlas      atlas

	words      []string // of the table
	vectors    matrix   // [words, encoder's dim + learnt dim]
	directions matrix   // those at length 1, or shorter for a word that says little
	bags       []bag    // [examples]

	features   matrix // [examples, encoder's dim + learnt dim]
	regression *ridge // on those
}

// referenceExamples makes a sentence of each reference word, so that no category is without an example.
func (l lesson) referenceExamples() []Example {
	var examples []Example
	for _, phrase := range allReferences(l.categories) {
		example := Example{Text: phrase, Words: []string{phrase}}
		if word, used := l.vocabulary.find(phrase); used {
			example.Words[0] = word
		}
		examples = append(examples, example)
	}
	return examples
}

// firstLabels adds SUAEx's scores and the margins to the cosines between sentence vectors and reference words: [examples, categories].
func (l lesson) firstLabels(learnt, byEncoder *space, margins matrix, settings Settings) matrix {
	learnt = learnt.centred(0.5)
	references := learnt.references(l.categories)
	for k, category := range l.categories {
		if vek32.Norm(references[k]) == 0 {
			references[k] = learnt.meanOf(l.standIns(category))
		}
	}
	suaex := Table{
		Categories: l.categories, Words: learnt.words, Attribution: settings.Attribution,
		Similarity: slices.Concat(similarities(learnt, references, settings.Similarity)...),
	}.Sorter(0)
	byWords := make(matrix, len(l.examples))
	for i, example := range l.examples {
		byWords[i] = suaex.scores(suaex.rows(example.Words))
	}
	byWords.standardise()
	scores := products(l.sentences, byEncoder.references(l.categories)).standardise()
	byMargins := margins.clone().standardise()
	for i := range scores {
		addScaled(scores[i], marginWeight, byMargins[i])
		addScaled(scores[i], suaexWeight*l.meaning.trust, byWords[i])
	}
	return scores.standardise()
}

// standIns speak for a category whose reference words have no learnt vector: the encoder's nearest words that do.
func (l lesson) standIns(category Category) []string {
	near := l.meaning.encoded.nearest(l.meaning.encoded.meanOf(category.References()), 20)
	near = slices.DeleteFunc(near, func(word string) bool { return !l.meaning.learnt.knows(word) })
	return near[:min(3, len(near))]
}

func (l *lesson) prepareRegression() (err error) {
	l.features = make(matrix, len(l.examples))
	for i, example := range l.examples {
		words := l.meaning.learnt.meanOf(example.Words)
		l.features[i] = slices.Concat(l.sentences[i], vek32.MulNumber(words, learntWeight*l.meaning.trust))
	}
	l.features.centre()
	var squares float32
	for _, row := range l.features {
		squares += vek32.Dot(row, row)
	}
	l.regression, err = newRidge(l.features, teachPenalty*(1+squares))
	return err
}

// teach is self-training: each round fits a ridge regression to the last round's labels. A few hundred smooth
// features cannot repeat the labels' scattered mistakes, so the labels improve.
func (l lesson) teach(first matrix) (matrix, error) {
	doubt := fewExamples / (fewExamples + float32(len(l.examples)))
	scores, anchors := first, l.anchors()
	for range teachRounds {
		labels := anchors.labels(blend(scores, first, firstWeight))
		weights, err := l.regression.solve(labels) // [categories, features]
		if err != nil {
			return nil, err
		}
		scores = blend(discriminate(products(weights, l.features), labels.transposed()), first, doubt)
	}
	return scores, nil
}

// discriminate turns each category's regression output into the log-odds of two Gaussians along it: one at the
// common mean and one at the members'. Raw outputs would let the largest category swallow the rest.
// It takes [categories, examples] twice, and returns [examples, categories].
func discriminate(outputs, labels matrix) matrix {
	for k, output := range outputs {
		examples, members := float32(len(output)), vek32.Sum(labels[k])+tiny
		vek32.MulNumber_Inplace(unit(output), sqrt(examples)) // z-scores: the features are centred
		theirMean := vek32.Dot(output, labels[k]) / members
		prior := float32(math.Log(float64(members / examples)))
		for i, z := range output {
			output[i] = theirMean*(z-boundaryShare*theirMean) + priorWeight*prior
		}
	}
	return outputs.transposed().standardise()
}

// blend returns (1 − share) · a + share · b.
func blend(a, b matrix, share float32) matrix {
	out := newMatrix(len(a), len(a[0]))
	for i := range out {
		addScaled(out[i], 1-share, a[i])
		addScaled(out[i], share, b[i])
	}
	return out
}
