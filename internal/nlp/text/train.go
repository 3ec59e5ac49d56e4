package text

import (
	"context"
	"fmt"
	"slices"

	"aspectmill/internal/nlp/text/parser"
	"aspectmill/internal/nlp/text/pos"
)

// folds is how many taggers give the parser its training tags, each for the part that it did not see.
const folds = 5

// Train learns the models from correctly tagged and parsed sentences, and names each model as it
// starts. The same sentences always give the same weights.
func Train(ctx context.Context, gold Doc, starting func(model string)) (Models, error) {
	base, err := pos.FromProse(tagNames[:])
	if err != nil {
		return Models{}, err
	}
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
		starting(fmt.Sprintf("tags for fold %d of %d", fold+1, folds))
		from, to := fold*len(tagged)/folds, (fold+1)*len(tagged)/folds
		if a.tagger.Model, err = pos.Train(ctx, base, slices.Concat(tagged[:from], tagged[to:])); err != nil {
			return Models{}, err
		}
		for _, sentence := range gold.Sentences[from:to] {
			trees = append(trees, a.retagged(gold.Text, sentence.Tokens))
		}
	}

	var models Models
	starting("tags")
	if models.Tags, err = pos.Train(ctx, base, tagged); err != nil {
		return Models{}, err
	}
	starting("arcs")
	if models.Arcs, err = parser.TrainArcs(ctx, trees); err != nil {
		return Models{}, err
	}
	starting("labels")
	models.Labels, err = parser.TrainLabels(ctx, trees)
	return models, err
}

// retagged returns a sentence's correct tree over predicted tags.
func (a *analyzer) retagged(text string, gold []Token) parser.Sentence {
	tokens := slices.Clone(gold)
	a.tag(text, tokens)
	tree := parser.Sentence{Tokens: slices.Clone(a.parserInputs(tokens))}
	for _, token := range gold {
		tree.Heads = append(tree.Heads, token.Head)
		tree.Labels = append(tree.Labels, uint8(token.Dep-Root))
	}
	return tree
}
