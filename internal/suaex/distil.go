package suaex

import (
	"slices"

	"github.com/viterin/vek/vek32"
)

const (
	vectorPenalty = 1.0 // ridge penalty on the part of a vote that follows from the word's vectors
	wordPenalty   = 0.4 // and on the part that is the word's own
	wordSweeps    = 10
	voteSharpen   = 2    // turns a word's votes into its share in each category
	strayCosine   = 0.15 // a word no nearer than this to the reference words does not move the category's centre
	vagueLoyalty  = 0.25 // what is left of that share for a word that says little
)

// bag is the distinct words of an example, as rows of the table.
type bag []int

func bagOf(rows []int) bag { return slices.Compact(slices.Sorted(slices.Values(rows))) }

// most returns the greatest of its words' values, and at least 0.
func (b bag) most(values []float32) (most float32) {
	for _, w := range b {
		most = max(most, values[w])
	}
	return most
}

// weight is what each word of the bag counts for. A long sentence is not much surer than a short one.
func (b bag) weight() float32 { return 1 / sqrt(float32(max(1, len(b)))) }

// listWords chooses the table's words, and finds each example's among them.
func (l *lesson) listWords() {
	l.words, l.bags = l.tableWords(), make([]bag, len(l.examples))
	for i, example := range l.examples {
		rows := make([]int, len(example.Words))
		for j, word := range example.Words {
			rows[j], _ = slices.BinarySearch(l.words, word)
		}
		l.bags[i] = bagOf(rows)
	}
	for _, word := range l.words {
		vector := l.meaning.vector(word)
		direction := unit(slices.Clone(vector))
		if l.saysLittle(word) {
			vek32.MulNumber_Inplace(direction, vagueLoyalty)
		}
		l.vectors, l.directions = append(l.vectors, vector), append(l.directions, direction)
	}
}

// distil finds votes for words such that a sentence's votes add up to the classifier's scores, and a gate for the margins.
func (l lesson) distil(scores, margins matrix) (Table, error) {
	table := Table{Categories: l.categories, Bias: scores.centre()}
	// A vote starts as a linear function of the word's vectors, which carries the lesson to words outside the sample.
	weights, err := regress(sumRows(l.vectors, l.bags), vectorPenalty, scores)
	if err != nil {
		return Table{}, err
	}
	votes := products(l.vectors, weights)
	refineVotes(votes, l.bags, scores)
	var keep []int
	for w, word := range l.words {
		if l.mayKeep(word) {
			keep, table.Words = append(keep, w), append(table.Words, word)
		}
	}
	table.Votes, table.Similarity = votes.flat(keep), l.similarities(votes).flat(keep)
	table.Gate, err = l.fitGate(margins, keep)
	return table, err
}

func (l lesson) mayKeep(word string) bool {
	_, learnt := l.meaning.learnt.index[word]
	return learnt || l.vocabulary.public(word) || slices.Contains(allReferences(l.categories), word)
}

// tableWords lists, sorted, every word that has a vector or occurs in an example.
func (l lesson) tableWords() []string {
	words := slices.Concat(l.meaning.encoded.words, l.meaning.learnt.words)
	for _, example := range l.examples {
		words = append(words, example.Words...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func sumRows(rows matrix, bags []bag) matrix {
	sums := newMatrix(len(bags), len(rows[0]))
	for i, b := range bags {
		for _, w := range b {
			addScaled(sums[i], b.weight(), rows[w])
		}
	}
	return sums
}

// refineVotes lets each word of the sample correct its own vote: ridge regression by coordinate descent.
func refineVotes(votes matrix, bags []bag, scores matrix) {
	residuals, holders := sumRows(votes, bags), make([][]int, len(votes))
	for i, b := range bags {
		residuals[i] = vek32.Sub(scores[i], residuals[i])
		for _, w := range b {
			holders[w] = append(holders[w], i)
		}
	}
	corrections := newMatrix(len(votes), len(votes[0]))
	for range wordSweeps {
		for w, examples := range holders {
			step, curvature := vek32.MulNumber(corrections[w], -wordPenalty), float32(wordPenalty)
			for _, i := range examples {
				addScaled(step, bags[i].weight(), residuals[i])
				curvature += bags[i].weight() * bags[i].weight()
			}
			addScaled(corrections[w], 1/curvature, step)
			for _, i := range examples {
				addScaled(residuals[i], -bags[i].weight()/curvature, step)
			}
		}
	}
	for w := range votes {
		addScaled(votes[w], 1, corrections[w])
	}
}

// similarities says how far each word is about each category, from 0 to 1. Votes only rank the categories, and a
// sentence about none of them has a winner too. So a word must both vote for the category and lie near it: near a
// reference word, or near the words that the category has drawn to itself. It returns [words, categories].
func (l lesson) similarities(votes matrix) matrix {
	vectors := make(matrix, len(l.vectors))
	for w, v := range l.vectors {
		vectors[w] = unit(slices.Clone(v))
	}
	uses := make([]float32, len(vectors))
	for _, w := range slices.Concat(l.bags...) {
		uses[w]++
	}
	loyalty := make(matrix, len(votes))
	for w := range votes {
		if loyalty[w] = loyalties(votes[w]); l.saysLittle(l.words[w]) {
			vek32.MulNumber_Inplace(loyalty[w], vagueLoyalty)
		}
	}
	out := newMatrix(len(vectors), len(l.categories))
	for k, category := range l.categories {
		references := products(vectors, l.meaning.joined(category.References()).vectors) // [words, references]
		centre := make([]float32, len(vectors[0]))
		for w, v := range vectors {
			out[w][k] = max(0, slices.Max(references[w]))
			addScaled(centre, loyalty[w][k]*loyalty[w][k]*sqrt(uses[w])*max(0, out[w][k]-strayCosine), v)
		}
		unit(centre)
		for w, v := range vectors {
			out[w][k] = min(1, max(out[w][k], vek32.Dot(v, centre))*sqrt(loyalty[w][k]))
		}
	}
	return out
}

// saysLittle reports whether a word, such as "hotel" or "thing", turns up on every topic and on none.
func (l lesson) saysLittle(word string) bool {
	return (vagueNouns[word] || namesTheItem(word, l.vocabulary[word])) && !slices.Contains(allReferences(l.categories), word)
}

// loyalties is how far a word's share in each category exceeds an even share, from 0 to 1.
func loyalties(votes []float32) []float32 {
	shares := softmax(votes, voteSharpen)
	if len(shares) > 1 {
		even := 1 / float32(len(shares))
		for k, share := range shares {
			shares[k] = max(0, share-even) / (1 - even)
		}
	}
	return shares
}
