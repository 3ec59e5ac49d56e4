package aspe

import (
	_ "embed"
	"encoding/json"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"

	"aspectmill/internal/nlp/lexicon"
	"aspectmill/internal/nlp/text"
)

//go:embed narrative.json
var narrativeFile []byte

// opinionated gives the chance that the shipped tagger finds a pair in a sentence. `train narrative` fits it.
var opinionated = sync.OnceValue(func() (r regression) {
	if err := json.Unmarshal(narrativeFile, &r); err != nil {
		panic("aspe: embedded narrative.json: " + err.Error())
	}
	return r
})

// leastYield is the chance of a pair, for each token, that makes a sentence worth the tagger's time. It is tuned on the .dev sets.
const leastYield = 0.008

// WithoutNarrative returns doc without the sentences that are unlikely to hold a pair, given the rules' candidates.
// A long sentence costs more to read, so it must be likelier to stay. A text of one sentence stays: it is all that its writer had to say.
func WithoutNarrative(doc text.Doc, candidates []Candidate) text.Doc {
	const longest = 30 // beyond this, length is no more reason to leave a sentence out
	if len(doc.Sentences) < 2 {
		return doc
	}
	kept := make([]text.Sentence, 0, len(doc.Sentences))
	for i, features := range sentenceFeatures(doc, candidates) {
		if sentence := doc.Sentences[i]; opinionated().probability(features) >= leastYield*float32(min(len(sentence.Tokens), longest)) {
			kept = append(kept, sentence)
		}
	}
	doc.Sentences = kept
	return doc
}

// sentenceFeatures yields each sentence's index and features.
func sentenceFeatures(doc text.Doc, candidates []Candidate) iter.Seq2[int, []feature] {
	found, surest := make([]int32, len(doc.Sentences)), make([]float32, len(doc.Sentences))
	for _, c := range candidates {
		if found[c.Sentence]++; c.Graded {
			surest[c.Sentence] = max(surest[c.Sentence], c.Confidence)
		}
	}
	return func(yield func(int, []feature) bool) {
		var facts []string
		for i, sentence := range doc.Sentences {
			facts = append(facts[:0], "bias=1", "tokens="+magnitude(int32(len(sentence.Tokens))), "found="+magnitude(found[i]),
				"surest="+strconv.Itoa(int(math.Ceil(8*float64(surest[i])))))
			var graded int32
			for _, token := range sentence.Tokens {
				facts = append(facts, token.Lemma, token.Tag.String()+" "+token.Dep.String())
				grade, _ := lexicon.Look(token.Norm, "")
				if grade == 0 && token.Lemma != token.Norm {
					grade, _ = lexicon.Look(token.Lemma, "")
				}
				if grade != 0 {
					graded++
					facts = append(facts, token.Tag.String()+" grade="+strconv.Itoa(int(grade)), token.Dep.String()+" graded")
				}
			}
			facts = append(facts, "graded="+magnitude(graded))
			slices.Sort(facts)
			if !yield(i, flags(slices.Compact(facts)...)) {
				return
			}
		}
	}
}

// FitNarrative returns the weights that WithoutNarrative reads, given what the shipped tagger finds in each document.
func FitNarrative(docs []text.Doc, tagged [][]Tagged) map[string]float64 {
	const faint = 0.1 // a smaller weight is not worth its place in the file
	var examples []example
	for i, doc := range docs {
		candidates := Candidates(doc)
		combined := Combine(doc, candidates, tagged[i], Both)
		for sentence, features := range sentenceFeatures(doc, candidates) {
			examples = append(examples, example{features: features, right: slices.ContainsFunc(combined, func(c Candidate) bool {
				return int(c.Sentence) == sentence && c.Confidence >= Both.likely()
			})})
		}
	}
	weights := fitRegression(examples)
	maps.DeleteFunc(weights, func(_ string, weight float64) bool { return math.Abs(weight) < faint })
	return weights
}
