package statements

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"aspectmill/internal/nlp/language"
	"aspectmill/internal/nlp/text"
)

// These are in words. Two letters of a script without spaces count as one.
const (
	longestEntry  = 3  // of a list, as in "habitación pequeña, personal amable"
	shortestJoint = 10 // before a comma that ends a clause. Many languages put one before each "that" and "when"
)

// foreignCuts returns the token before which each clause of a sentence ends. With no parse to go by, it cuts at
// contrasts, between the entries of a list, and at the commas of a long sentence or of a Chinese one.
func foreignCuts(tokens text.Tokens) (ends []int) {
	lengths, entry, left, list := make([]float32, len(tokens)), float32(0), float32(0), true
	for i, token := range tokens {
		if token.Unspaced() {
			lengths[i] = 0.5
		} else if isWord(token) {
			lengths[i] = 1
		}
		if entry, left = entry+lengths[i], left+lengths[i]; isJoint(token) {
			entry = 0
		}
		list = list && entry <= longestEntry
	}
	chinese := hasScript(tokens, unicode.Han) && !hasScript(tokens, unicode.Hiragana)
	var words float32
	for i, token := range tokens {
		shorter, joint := min(words, left), isJoint(token)
		switch {
		case shorter >= minContrastWords && (language.Contrasts[token.Norm] || token.Norm == ";" || joint && language.Concessions[tokens[i-1].Norm]),
			joint && shorter >= minContrastWords && (list || chinese),
			joint && words >= shortestJoint && left > minClauseWords,
			words >= maxWords && left >= minClauseWords:
			ends, words = append(ends, i), 0
		}
		words, left = words+lengths[i], left-lengths[i]
	}
	return append(ends, len(tokens))
}

func hasScript(tokens text.Tokens, script *unicode.RangeTable) bool {
	return slices.ContainsFunc(tokens, func(t text.Token) bool {
		first, _ := utf8.DecodeRuneInString(t.Norm)
		return unicode.Is(script, first)
	})
}
