package suaex

import (
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"
)

// The weights of each kind of evidence that a sentence is on a subject, tuned on the development sets.
const (
	directionWeight = 0.7  // its cosine with the subject's direction
	usualWeight     = 0.4  // less the sample's mean of that: every review of a headset is a little about sound
	exampleWeight   = 0.07 // its cosine with the nearest example
	wordWeight      = 0.15 // the cosine of its nearest word
	namingWeight    = 0.05 // it uses the name or a word that the user gave
	unknownBonus    = 0.02 // the subject is no known concern, and so has few seeds
	smallTalkWeight = 1.0  // against every subject: its cosine with the direction of small talk

	spreadRounds   = 3
	spreadFrom     = 0.3  // the evidence from which a sentence teaches the next round
	spreadSharpen  = 20   // turns evidence into labels
	spreadWeight   = 0.3  // of likeness to the subject's other sentences
	shareWeight    = 0.3  // of the subject's share of the sample
	coverageWeight = 0.22 // of all the categories' share: in some corpora nearly every sentence is on one

	enoughEvidence = 0.53
	examplesToll   = 0.07 // more is asked with the user's examples, which raise the evidence of all the corpus's sentences
	rivalLead      = 0.19 // a rival takes a sentence if it leads by this much. Many a sentence is on two subjects
)

// margins says how far each example is on each category, whatever the other categories are: [examples, categories].
// A positive margin means that it is.
func (l lesson) margins() (matrix, error) {
	evidence, smallTalk, err := l.evidence()
	if err != nil {
		return nil, err
	}
	spread, coverage := evidence, float32(0)
	for range spreadRounds {
		if spread, coverage, err = l.spread(evidence, spread, smallTalk); err != nil {
			return nil, err
		}
	}
	margins := newMatrix(len(spread), len(l.categories))
	for i, row := range spread {
		bestRival := slices.Max(append([]float32{0}, row[len(l.categories):]...))
		for k, category := range l.categories {
			enough := enoughEvidence + smallTalk[i] - coverageWeight*coverage
			if len(category.Like) > 0 {
				enough += examplesToll
			}
			margins[i][k] = row[k] - max(enough, bestRival-rivalLead)
		}
	}
	return margins, nil
}

// evidence rates each example from the subjects' own words and sentences: [examples, categories + rivals].
// It also returns what being small talk counts against each example.
func (l lesson) evidence() (evidence matrix, smallTalk []float32, err error) {
	directions, err := l.atlas.directions()
	if err != nil {
		return nil, nil, err
	}
	sentences := l.atlas.place(l.sentences)
	along := products(directions, sentences) // [subjects + 1, examples]
	columns := make(matrix, len(l.categories))
	for j, s := range l.atlas.subjects {
		column, usual := l.wordEvidence(s), vek32.Mean(along[j])
		named, _ := s.sentences()
		sure, _ := s.seeds()
		for i, cosines := range products(sentences, l.atlas.rows(named, sure)) {
			column[i] += directionWeight*along[j][i] - usualWeight*usual + exampleWeight*slices.Max(cosines)
		}
		if s.concern.Name == "" {
			vek32.AddNumber_Inplace(column, unknownBonus)
		}
		switch {
		case s.owner == rival:
			columns = append(columns, column)
		case columns[s.owner] == nil:
			columns[s.owner] = column
		default:
			vek32.Maximum_Inplace(columns[s.owner], column)
		}
	}
	return columns.transposed(), vek32.MulNumber(along[len(along)-1], smallTalkWeight), nil
}

// wordEvidence is the part of each example's evidence that comes from its single words.
func (l lesson) wordEvidence(s subject) []float32 {
	const related, same = 0.6, 0.9 // cosines of two words
	near := products(matrix{unit(l.phraseVectors(s.words()).mean())}, l.directions)[0]
	naming := make([]float32, len(l.words))
	for w, cosines := range products(l.directions, l.phraseVectors(append(s.References(), strings.Fields(s.References()[0])...))) {
		naming[w] = min(1, (slices.Max(cosines)-related)/(same-related))
	}
	evidence := make([]float32, len(l.bags))
	for i, b := range l.bags {
		evidence[i] = wordWeight*b.most(near) + namingWeight*b.most(naming)
	}
	return evidence
}

// phraseVectors returns the directions of some of the atlas's phrases, under both views of a word.
func (l lesson) phraseVectors(phrases []string) matrix {
	vectors := l.atlas.raw.rows(phrases)
	for i, phrase := range phrases {
		vectors[i] = unit(l.meaning.place(phrase, vectors[i]))
	}
	return vectors
}

// spread adds to the evidence what the sample shows: a sentence gains if it resembles those that the last round put
// on a subject. It also returns the categories' share of the sample.
func (l lesson) spread(evidence, last matrix, smallTalk []float32) (next matrix, coverage float32, err error) {
	labels := make(matrix, len(last))
	for i, row := range last {
		labels[i] = softmax(append(slices.Clone(row), spreadFrom+smallTalk[i]), spreadSharpen)[:len(row)]
	}
	weights, err := l.regression.solve(labels)
	if err != nil {
		return nil, 0, err
	}
	const leastMean = 0.1 // keeps a subject with no sentences from gaining any
	outputs, shares, start := products(weights, l.features), labels.mean(), evidence.transposed()
	for j, members := range labels.transposed() {
		theirMean := vek32.Dot(outputs[j], members) / (vek32.Sum(members) + tiny)
		addScaled(start[j], spreadWeight/(theirMean+leastMean), outputs[j])
		vek32.AddNumber_Inplace(start[j], shareWeight*shares[j])
	}
	return start.transposed(), vek32.Sum(shares[:len(l.categories)]), nil
}
