package gloss

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/nlp/language"
	"aspectmill/internal/nlp/text"
)

const (
	mostEntries = 6000
	// An entry takes so many uses. A compound takes more, since most are only their two words.
	fewestUses, fewestCompounds = 4, 25
)

// favour falls with the logarithm of an entry's rank.
func favour(rank, entries int) float32 {
	const flat = 100 // the commonest are all favoured alike
	return commonFavour * float32(1-math.Log1p(float64(rank)/flat)/math.Log1p(float64(entries)/flat))
}

// Build returns the file of a glossary with the commonest words and noun compounds of some English reviews.
func Build(ctx context.Context, encoder *bert.Encoder, reviews []string) ([]byte, error) {
	entries := commonest(reviews)
	if len(entries) == 0 {
		return nil, errors.New("the reviews have no English word that is common")
	}
	lemmas := make([]string, len(entries))
	for i, entry := range entries {
		lemmas[i] = entry.Lemma
	}
	meanings, err := encoder.Embed(ctx, lemmas)
	if err != nil {
		return nil, err
	}
	centre := onnx.Zeros(encoder.Hidden)
	for _, meaning := range meanings {
		vek32.Add_Inplace(centre.Floats, vek32.DivNumber(meaning, float32(len(meanings))))
	}
	var listed []byte
	var directions []float32
	for i, meaning := range meanings {
		// A rare word that the encoder makes nothing of would become the gloss of all that it cannot read.
		const common, vague = 400, 0.68
		if i < common || vek32.Distance(meaning, centre.Floats) > vague {
			listed, directions = fmt.Appendln(listed, entries[i].Tag, entries[i].Lemma), append(directions, directionFrom(centre.Floats, meaning)...)
		}
	}
	vectors := onnx.Floats(directions, len(directions)/encoder.Hidden, encoder.Hidden)
	parts := graph.Weights{centreName: centre, entriesName: {Type: onnx.Uint8, Shape: []int{len(listed)}, Bytes: listed}}
	parts[vectorsName], parts[scalesName] = graph.RoundRows(vectors)
	return parts.Marshal(map[string]string{"encoder": encoder.Digest})
}

// commonest lists lemmas by their uses, each with its usual tag. It leaves out names and misspellings.
func commonest(reviews []string) (entries []Entry) {
	uses, tags := map[string]int{}, map[Entry]int{}
	for _, review := range reviews {
		if !language.MayBeEnglish(review) {
			continue
		}
		for _, sentence := range text.Analyze(review).Sentences {
			for i, token := range sentence.Tokens {
				if !isEntry(token) {
					continue
				}
				uses[token.Lemma]++
				tags[Entry{token.Lemma, token.Tag}]++
				if before := sentence.Tokens[max(i-1, 0)]; before.Dep == text.Compound && int(before.Head) == i && isEntry(before) {
					uses[before.Lemma+" "+token.Lemma]++
					tags[Entry{before.Lemma + " " + token.Lemma, text.NN}]++
				}
			}
		}
	}
	byUses := func(a, b Entry) int {
		return cmp.Or(uses[b.Lemma]-uses[a.Lemma], cmp.Compare(a.Lemma, b.Lemma), tags[b]-tags[a], cmp.Compare(a.Tag, b.Tag))
	}
	entries = slices.CompactFunc(slices.SortedFunc(maps.Keys(tags), byUses), func(a, b Entry) bool { return a.Lemma == b.Lemma })
	entries = slices.DeleteFunc(entries, func(e Entry) bool {
		const unlistedUses = 60 // make a word of what the dictionary lacks, such as "app" and "the"
		compound := strings.Contains(e.Lemma, " ")
		return uses[e.Lemma] < fewestUses || compound && uses[e.Lemma] < fewestCompounds || !compound && !text.InDictionary(e.Lemma) && uses[e.Lemma] < unlistedUses
	})
	return entries[:min(len(entries), mostEntries)]
}

func isEntry(token text.Token) bool {
	return token.Tag != text.NNP && token.Tag != text.NNPS && (len(token.Lemma) > 1 || token.Lemma == "a" || token.Lemma == "i") &&
		!strings.ContainsFunc(token.Lemma, func(r rune) bool { return r < 'a' || r > 'z' })
}
