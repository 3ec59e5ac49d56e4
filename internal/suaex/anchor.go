package suaex

import (
	"slices"

	"github.com/viterin/vek/vek32"
)

const (
	labelSharpen = 6   // turns scores into nearly hard labels
	namedBonus   = 1.5 // to a category's score, for a sentence that uses one of its reference words

	// A sentence is off every topic if no word of it is nearer to a reference word than the first cosine,
	// and on some topic from the second.
	offTopic, onTopic = 0.1, 0.3
	offTopicWeight    = 0.25 // of an off-topic sentence's label, beside 1 for an on-topic one's
)

// anchors hold each category to its reference words while the classifier learns from its own labels. Half of a real
// corpus is on no topic, and left alone a small category such as "view" drifts to a tidy cluster of dates.
type anchors struct {
	bonus   matrix    // [examples, categories]
	topical []float32 // [examples], from 0 to 1
}

func (l lesson) anchors() anchors {
	named := map[string][]int{} // the categories of each reference word
	for k, category := range l.categories {
		for _, phrase := range category.References() {
			if word, used := l.vocabulary.find(phrase); used {
				named[word] = append(named[word], k)
			}
		}
	}
	references, closeness := l.meaning.joined(allReferences(l.categories)).vectors, map[string]float32{}
	a := anchors{newMatrix(len(l.examples), len(l.categories)), make([]float32, len(l.examples))}
	for i, example := range l.examples {
		for _, word := range example.Words {
			if _, seen := closeness[word]; !seen {
				closeness[word] = slices.Max(products(matrix{unit(l.meaning.vector(word))}, references)[0])
			}
			a.topical[i] = max(a.topical[i], min(1, (closeness[word]-offTopic)/(onTopic-offTopic)))
			for _, k := range named[word] {
				a.bonus[i][k] = namedBonus
			}
		}
	}
	return a
}

// labels turns scores into each example's weight in each category: [examples, categories].
func (a anchors) labels(scores matrix) matrix {
	labels := make(matrix, len(scores))
	for i := range scores {
		labels[i] = vek32.MulNumber(softmax(vek32.Add(scores[i], a.bonus[i]), labelSharpen), max(offTopicWeight, a.topical[i]))
	}
	return labels
}
