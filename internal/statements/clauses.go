package statements

import (
	"slices"
	"strings"
	"unicode"

	"aspectmill/internal/nlp/text"
)

const (
	// A shorter part stays with its neighbour.
	minContrastWords = 2 // "good price but very slow"
	minClauseWords   = 3
	// A longer run is cut at its next comma or conjunction, since the parser cannot follow it and it says several things.
	runOnWords = 22
	maxWords   = 45
)

// clause is a sentence, or a part of one that may say a thing of its own.
type clause struct {
	text.Span
	sentence int
}

// clauses cuts each sentence at its contrasts, and between the parts that have a subject each.
func clauses(doc text.Doc) (all []clause) {
	for index, sentence := range doc.Sentences {
		tokens, start, words := sentence.Tokens, 0, 0
		emit := func(end int) {
			if span := trim(tokens[start:end]); !span.Empty() {
				all = append(all, clause{span, index})
			}
			start, words = end, 0
		}
		opens, left := clauseOpenings(tokens), countWords(tokens)
		for i, token := range tokens {
			shorter := min(words, left)
			if shorter >= minContrastWords && isContrast(tokens, i) || shorter >= minClauseWords && (opens[i] || words >= maxWords) ||
				words >= runOnWords && left > 2*minClauseWords && isJoint(token) {
				emit(i)
			}
			if isWord(token) {
				words++
				left--
			}
		}
		emit(len(tokens))
	}
	return all
}

// clauseOpenings marks the first token of each main clause but the first.
func clauseOpenings(tokens text.Tokens) []bool {
	opens := make([]bool, len(tokens))
	for _, token := range tokens {
		if token.Dep != text.Nsubj && token.Dep != text.NsubjPass && token.Dep != text.Expl || token.Head < 0 {
			continue
		}
		head := int(token.Head)
		if tokens[head].Head < 0 || !isMainClause(tokens, head) {
			continue
		}
		opens[tokens.LeftEdge(head)] = true
	}
	return opens
}

// isMainClause reports whether a token is the root, or is tied to it by conjunctions and commas alone.
func isMainClause(tokens text.Tokens, i int) bool {
	for tokens[i].Dep == text.Conj || tokens[i].Dep == text.Parataxis {
		if i = int(tokens[i].Head); i < 0 {
			return false
		}
	}
	return tokens[i].Head < 0
}

// isContrast reports whether a token sets what follows against what came before.
func isContrast(tokens text.Tokens, i int) bool {
	switch tokens[i].Norm {
	case "but":
		return !slices.Contains([]string{"nothing", "anything", "everything", "all", "choice", "option", "help"}, tokens[i-1].Norm)
	case ";", "although":
		return true
	case "however", "though", "except", "yet":
		return tokens[i-1].Tag == text.Comma && i+1 < len(tokens) && (tokens[i].Norm == "however" || isWord(tokens[i+1]))
	}
	return false
}

func isJoint(token text.Token) bool {
	return token.Tag == text.Comma || token.Tag == text.Colon || token.Tag == text.CC
}

func isWord(token text.Token) bool {
	return strings.ContainsFunc(token.Norm, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func countWords(tokens text.Tokens) (words int) {
	for _, token := range tokens {
		if isWord(token) {
			words++
		}
	}
	return words
}

// trim returns the span of tokens without the commas and conjunctions at its ends. It is empty if they hold no word.
func trim(tokens text.Tokens) text.Span {
	for len(tokens) > 0 && (isJoint(tokens[0]) || tokens[0].Tag == text.Period || tokens[0].Norm == ";") {
		tokens = tokens[1:]
	}
	for len(tokens) > 0 && isJoint(tokens[len(tokens)-1]) {
		tokens = tokens[:len(tokens)-1]
	}
	if countWords(tokens) == 0 {
		return text.Span{}
	}
	return text.Span{Start: tokens[0].Start, End: tokens[len(tokens)-1].End}
}
