package text

import (
	"slices"

	"aspectmill/internal/text/parser"
	"aspectmill/internal/text/pos"
)

// folds is how many taggers give the parser its training tags, each for the part that it did not see.
const folds = 5

// TrainingSteps is how many times Train calls done.
const TrainingSteps = folds + 3

// Train learns the models from correctly tagged and parsed sentences, and calls done after each
// step. The same sentences always give the same weights.
func Train(gold Doc, done func()) (Models, error) {
	a := newAnalyzer(Models{})
	tagged := make([]pos.Sentence, len(gold.Sentences))
	for i, sentence := range gold.Sentences {
		a.describe(gold.Text, sentence.Tokens)
		tagged[i].Words = slices.Clone(a.words)
		for _, token := range sentence.Tokens {
			tagged[i].Tags = append(tagged[i].Tags, uint8(token.Tag))
		}
	}

	// The parser learns from tags as wrong as those that it will be given.
	var trees []parser.Sentence
	for fold := range folds {
		from, to := fold*len(tagged)/folds, (fold+1)*len(tagged)/folds
		model, err := pos.Train(slices.Concat(tagged[:from], tagged[to:]), tagNames[:])
		if err != nil {
			return Models{}, err
		}
		a.tagger.Model = model
		for _, sentence := range gold.Sentences[from:to] {
			trees = append(trees, a.retagged(gold.Text, sentence.Tokens))
		}
		done()
	}

	tags, err := pos.Train(tagged, tagNames[:])
	if err != nil {
		return Models{}, err
	}
	done()
	arcs := parser.TrainArcs(trees)
	done()
	labels := parser.TrainLabels(trees)
	done()
	return Models{tags, arcs, labels}, nil
}

// retagged returns a sentence's correct tree over predicted tags.
func (a *analyzer) retagged(text string, gold []Token) parser.Sentence {
	tokens := slices.Clone(gold)
	a.tag(text, tokens)
	tree := parser.Sentence{Tokens: slices.Clone(a.parserInputs(tokens))}
	for _, token := range gold {
		tree.Heads = append(tree.Heads, token.Head)
		tree.Labels = append(tree.Labels, uint8(token.Dep))
	}
	return tree
}
