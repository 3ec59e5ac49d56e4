package treebank

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"aspectmill/internal/nlp/text"
)

//go:embed usage.conllu
var usage string

// Train learns the tagger and the parser from a treebank and from what it lacks for reviews: a few
// sentences of product vocabulary, and its own sentences restyled. It names each model as it starts.
func Train(ctx context.Context, sentences []Sentence, starting func(model string)) (text.Models, error) {
	extra, err := Read(strings.NewReader(usage))
	if err != nil {
		return text.Models{}, err
	}
	return text.Train(ctx, document(withReviewStyle(slices.Concat(sentences, extra, extra))), starting)
}
