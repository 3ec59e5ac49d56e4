package suaex

import (
	"math"
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/statements"
)

// Gate says whether some words are on a category at all; votes only rank the categories. It imitates the margins
// of evidence.go without BERT, from the table's words and from the small sentence vector of package statements.
type Gate struct {
	Nearness []float32 // [words, categories]; a sentence's nearest word counts
	Weights  []float32 // [words, categories]; these add up
	Centres  []float32 // [categories, statements.Dimensions]: the direction of each one's sentences
	Slopes   []float32 // [categories, statements.Dimensions]
	Bias     []float32 // [categories]
	Versed   bool      // the sample was large enough for the words alone to settle clear cases
}

// A regression alone misses rare categories, so a near word and a near sentence vector count by fixed weights.
const (
	nearWordWeight, nearWordFrom     = 0.35, 0.2
	nearVectorWeight, nearVectorFrom = 0.5, 0.25
	vectorScale                      = 2   // of the sentence vector among the regression's features
	widestMargin                     = 0.3 // how far a sentence is beyond this matters to nobody
	memberLift                       = 0.1 // to a positive margin, which the regression would otherwise shrink towards the many negative ones
	versedExamples                   = 2000
	scoreSharpen                     = 10
)

// The words alone cannot tell when their best margin lies between these. Only then is the vector worth its cost.
const surelyOff, surelyOn = -0.2, 0.1

func nearWord(nearness float32) float32 { return nearWordWeight * max(0, nearness-nearWordFrom) }

func nearVector(cosine float32) float32 { return nearVectorWeight * max(0, cosine-nearVectorFrom) }

// scores returns a number from 0 to 1 for each category, which is the default threshold at a margin of 0.
// rows are those of the tokens' words.
func (g Gate) scores(tokens text.Tokens, rows []int) []float32 {
	margins, nearest, words := slices.Clone(g.Bias), make([]float32, len(g.Bias)), bagOf(rows)
	for _, w := range words {
		if w != unknown {
			addScaled(margins, words.weight(), g.Weights[w*len(margins):][:len(margins)])
			vek32.Maximum_Inplace(nearest, g.Nearness[w*len(margins):][:len(margins)])
		}
	}
	for k, nearness := range nearest {
		margins[k] += nearWord(nearness)
	}
	if best := slices.Max(margins); !g.Versed || best > surelyOff && best < surelyOn {
		vector := sentenceVector(Spelt(tokens))
		for k := range margins {
			along := func(rows []float32) float32 { return vek32.Dot(vector, rows[k*len(vector):][:len(vector)]) }
			margins[k] += along(g.Slopes) + nearVector(along(g.Centres))
		}
	}
	for k, margin := range margins {
		margins[k] = float32(1 / (1 + (1/Best.Threshold()-1)*math.Exp(float64(-scoreSharpen*margin))))
	}
	return margins
}

func sentenceVector(sentence string) []float32 {
	vector := statements.Shipped().Embed(sentence)
	return vector.Floats()
}

// Spelt writes tokens out again, for a stage that does not read the text. Those of a foreign sentence are in English.
func Spelt(tokens text.Tokens) string {
	var out strings.Builder
	for i, token := range tokens {
		if i > 0 && token.Start > tokens[i-1].End {
			out.WriteByte(' ')
		}
		out.WriteString(token.Norm)
	}
	return out.String()
}

// fitGate returns a gate with a row for each of the words at keep.
func (l lesson) fitGate(margins matrix, keep []int) (g Gate, err error) {
	vectors := make(matrix, len(l.examples))
	for i, example := range l.examples {
		vectors[i] = sentenceVector(example.Text)
	}
	near, rest := make(matrix, len(l.categories)), margins.transposed() // [categories, words], [categories, examples]
	for k := range rest {
		var centre []float32
		near[k], centre = l.surroundings(k, rest[k], vectors)
		for i, b := range l.bags {
			if rest[k][i] > 0 {
				rest[k][i] += memberLift
			}
			rest[k][i] = max(-widestMargin, min(widestMargin, rest[k][i])) - nearWord(b.most(near[k])) - nearVector(vek32.Dot(vectors[i], centre))
		}
		g.Centres = append(g.Centres, centre...)
	}

	features, targets, width := sumRows(l.vectors, l.bags), rest.transposed(), len(l.vectors[0])
	for i, v := range vectors {
		features[i] = slices.Concat(features[i], vek32.MulNumber(v, vectorScale))
	}
	mean := features.centre()
	g.Bias, g.Versed = targets.mean(), len(l.examples) >= versedExamples
	fitted, err := regress(features, vectorPenalty, targets)
	if err != nil {
		return g, err
	}
	for k, row := range fitted {
		slope := vek32.MulNumber(row[width:], vectorScale)
		g.Bias[k] -= vek32.Dot(row, mean)
		for i, v := range vectors {
			targets[i][k] -= g.Bias[k] + vek32.Dot(v, slope)
		}
		g.Slopes, fitted[k] = append(g.Slopes, slope...), row[:width]
	}
	weights := products(l.vectors, fitted)
	refineVotes(weights, l.bags, targets)
	g.Weights, g.Nearness = weights.flat(keep), near.transposed().flat(keep)
	return g, nil
}

// surroundings returns each word's nearness to a category, and the direction of the category's sentence vectors.
// Both start from its subjects, and move towards the examples that are on it.
func (l lesson) surroundings(k int, margins []float32, vectors matrix) (near, centre []float32) {
	const (
		doubtful, sure = -0.03, 0.07 // margins
		mostPull       = 10          // of the examples on the words' centre, in reference words
		oneReference   = 0.6         // what nearness to a single reference word counts for
	)
	var references matrix
	centre = make([]float32, statements.Dimensions)
	for _, s := range l.atlas.subjects {
		if s.owner == k {
			references = append(references, l.phraseVectors(s.words())...)
			for _, sentence := range slices.Concat(s.sentences()) {
				addScaled(centre, 1, sentenceVector(sentence))
			}
		}
	}
	drawn, members := make([]float32, len(references[0])), float32(0)
	for i, b := range l.bags {
		if share := min(1, (margins[i]-doubtful)/(sure-doubtful)); share > 0 {
			members += share
			addScaled(centre, share, vectors[i])
			for _, w := range b {
				addScaled(drawn, share*b.weight(), l.directions[w])
			}
		}
	}
	middle := vek32.MulNumber(references.mean(), float32(len(references)))
	addScaled(middle, mostPull/max(members, 2*mostPull), drawn)
	near = products(matrix{unit(middle)}, l.directions)[0]
	for w, cosines := range products(l.directions, references) {
		near[w] = max(near[w], oneReference*slices.Max(cosines))
	}
	return near, unit(centre)
}
