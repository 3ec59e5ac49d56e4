package statements

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/statements/labels"
)

// goods are the words for the thing reviewed. A sentence encoder puts every remark about shirts together,
// and we want a late shirt beside a late toy.
type goods []example

func (t *teachers) goods(ctx context.Context, space linear) (g goods, err error) {
	words := strings.Fields(labels.Goods)
	vectors, err := t.embed(ctx, words)
	for i, vector := range vectors {
		g = append(g, example{pieces: pieceIDs(t.encoder.Tokenizer, words[i], text.Whole(words[i])), target: unit(space.apply(vector))})
	}
	slices.SortFunc(g, func(a, b example) int { return slices.Compare(a.pieces, b.pieces) })
	return g, err
}

// first returns the longest of the goods that the pieces start with, or nil.
func (g goods) first(pieces []int32) (found *example) {
	i, _ := slices.BinarySearchFunc(g, pieces[0], func(e example, piece int32) int { return int(e.pieces[0] - piece) })
	for ; i < len(g) && g[i].pieces[0] == pieces[0]; i++ {
		if slices.Equal(g[i].pieces, pieces[:min(len(pieces), len(g[i].pieces))]) {
			found = &g[i]
		}
	}
	return found
}

// playDown takes from a clause's target most of what points at the goods that it names. A search needs the rest.
func (g goods) playDown(e example) []float32 {
	const share = 0.75
	target := slices.Clone(e.target)
	for i := range e.pieces {
		if word := g.first(e.pieces[i:]); word != nil {
			vek32.Sub_Inplace(target, vek32.MulNumber(word.target, share*max(0, vek32.Dot(target, word.target))))
		}
	}
	return unit(target)
}

// swap returns the examples with half of their goods changed for others, which leaves each one's label true.
// The new word has as many pieces, so that they still match the tagger's vectors.
func (g goods) swap(examples []example, random *rand.Rand) []example {
	byLength := map[int]goods{}
	for _, word := range g {
		byLength[len(word.pieces)] = append(byLength[len(word.pieces)], word)
	}
	examples = slices.Clone(examples)
	for i, e := range examples {
		examples[i].pieces = slices.Clone(e.pieces)
		for j := range e.pieces {
			if word := g.first(e.pieces[j:]); word != nil && random.IntN(2) == 0 {
				others := byLength[len(word.pieces)]
				copy(examples[i].pieces[j:], others[random.IntN(len(others))].pieces)
			}
		}
	}
	return examples
}
