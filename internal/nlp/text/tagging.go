package text

import (
	"slices"
	"unicode"

	"aspectmill/internal/nlp/text/pos"
)

// tag sets the tags and lemmas of one sentence.
func (a *analyzer) tag(text string, tokens []Token) {
	a.describe(text, tokens)
	a.classes = append(a.classes[:0], make([]uint8, len(tokens))...)
	a.tagger.Tag(a.words, a.classes)
	for i, l := range a.lexemes {
		tokens[i].Tag = Tag(a.classes[i])
		if l.emoji {
			tokens[i].Tag = NFP
		}
		tokens[i].Lemma = l.lemma(tokens[i].Tag)
	}
}

// describe fills lexemes and words. Capitals are evidence of a name only in a sentence that
// uses them sparingly: "GREAT PRICE" and "Great Price" are an adjective and a noun.
func (a *analyzer) describe(text string, tokens []Token) {
	a.lexemes, a.words = a.lexemes[:0], a.words[:0]
	sparing := false // a word that a title would capitalise is in lower case
	for _, token := range tokens {
		l := lookUp(token.Norm)
		w := l.Word
		w.Case = caseOf(token.In(text))
		sparing = sparing || w.Case == pos.Lower && w.Known && len(token.Norm) > 3
		a.lexemes, a.words = append(a.lexemes, l), append(a.words, w)
	}
	first := slices.IndexFunc(tokens, func(t Token) bool { return isLetter(t.Norm[0]) })
	for i := range a.words {
		w := &a.words[i]
		shouted := w.Case == pos.Acronym && (!sparing || w.Known && len(tokens[i].Norm) > 2)
		if shouted || w.Case != pos.Lower && (i == first || !sparing && w.Known) {
			w.Case = pos.Uninformed
		}
	}
}

func caseOf(word string) pos.Case {
	capitals := 0
	for _, r := range word {
		if unicode.IsUpper(r) {
			capitals++
		} else if unicode.IsLower(r) {
			return [...]pos.Case{pos.Lower, pos.Capitalised}[min(capitals, 1)]
		}
	}
	return [...]pos.Case{pos.Lower, pos.Capitalised, pos.Acronym}[min(capitals, 2)]
}
