package aspe

import (
	"cmp"
	"slices"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/testbed/gold"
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
	var rules, tagger, both []example
	for _, review := range train {
		var cases []example
		for _, f := range findAll(review.Doc) {
			if c := f.candidate(review.Text); c.Graded {
				cases = append(cases, example{Candidate: c, features: f.features(c)})
			}
		}
		rules = append(rules, review.mark(cases)...)
	}
	w := Weights{Rules: fitRegression(rules)}
	for _, review := range dev {
		tagger = append(tagger, review.proposals(nil)...)
		both = append(both, review.proposals(weighedCandidates(review.Doc, w.Rules))...)
	}
	w.Tagger, w.Both = fitRegression(tagger), fitRegression(both)
	return w
}

func (l Labelled) proposals(candidates []Candidate) []example {
	var cases []example
	for _, proposals := range propose(l.Doc, candidates, l.Tagged) {
		slices.SortStableFunc(proposals, surerFirst) // a labelled pair is matched once
		for _, p := range proposals {
			if p.Source != FromRules && p.Rule != Headed {
				cases = append(cases, example{Candidate: p.Candidate, features: p.features(proposals)})
			}
		}
	}
	return l.mark(cases)
}

func surerFirst(a, b proposal) int {
	return cmp.Or(cmp.Compare(b.tagged, a.tagged), cmp.Compare(b.ruled, a.ruled))
}

// mark says which cases are right, as the scorer would, and drops those that the labels say nothing of.
func (l Labelled) mark(cases []example) []example {
	predicted := make([]gold.Pair, len(cases))
	for i, c := range cases {
		predicted[i] = gold.Pair{Aspect: c.AspectSpan, Opinion: c.OpinionSpan}
	}
	for i, match := range l.Match(predicted) {
		cases[i].right = match >= 0
	}
	return slices.DeleteFunc(cases, func(c example) bool { return !l.MarksItem && c.AspectSpan.Empty() })
}
