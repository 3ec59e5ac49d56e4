package aspe

import (
	"aspectmill/internal/gold"
	"aspectmill/internal/text"
)

// Labelled is a review whose right pairs are known.
type Labelled struct {
	gold.Review
	MarksItem bool // whether its labellers marked opinions on the item itself
	Doc       text.Doc
	Tagged    []Tagged
}

// FitWeights fits the rules' confidence on train, and then the tagger's and the merged one on dev,
// which neither the rules' weights nor the tagger may have seen.
func FitWeights(train, dev []Labelled) Weights {
	var rules []example
	for _, review := range train {
		var candidates []Candidate
		var features [][]feature
		for _, f := range findAll(review.Doc) {
			if c := f.candidate(review.Text); c.Graded {
				candidates, features = append(candidates, c), append(features, f.features(c))
			}
		}
		rules = append(rules, review.examples(candidates, features)...)
	}
	return Weights{Rules: fitRegression(rules)}
}

// examples marks each candidate right or wrong, as the scorer would.
func (l Labelled) examples(candidates []Candidate, features [][]feature) []example {
	predicted := make([]gold.Pair, len(candidates))
	for i, c := range candidates {
		predicted[i] = gold.Pair{Aspect: c.AspectSpan, Opinion: c.OpinionSpan}
	}
	var examples []example
	for i, match := range l.Match(predicted) {
		if l.MarksItem || !candidates[i].AspectSpan.Empty() {
			examples = append(examples, example{features[i], match >= 0})
		}
	}
	return examples
}
