package aspe

import (
	"iter"
	"slices"

	"aspectmill/internal/nlp/text"
)

// word is a token linked to its neighbours in the sentence and in the tree.
// Its methods accept a nil receiver, so that a rule can follow links without checking each.
type word struct {
	text.Token
	sentence, index     int32
	prev, next          *word
	parent              *word
	firstChild, sibling *word
}

func newSentence(doc text.Doc, sentence int) []word {
	tokens := doc.Sentences[sentence].Tokens
	words := make([]word, len(tokens))
	for i, token := range slices.Backward(tokens) {
		w := &words[i]
		w.Token, w.sentence, w.index = token, int32(sentence), int32(i)
		if i > 0 {
			w.prev, words[i-1].next = &words[i-1], w
		}
		if token.Head >= 0 && token.Dep != text.NoDep {
			w.parent = &words[token.Head]
			w.sibling, w.parent.firstChild = w.parent.firstChild, w
		}
	}
	return words
}

// children yields the word's dependents that have one of the relations, from left to right.
func (w *word) children(deps ...text.Dep) iter.Seq[*word] {
	return func(yield func(*word) bool) {
		if w == nil {
			return
		}
		for child := w.firstChild; child != nil; child = child.sibling {
			if slices.Contains(deps, child.Dep) && !yield(child) {
				return
			}
		}
	}
}

// child returns the first dependent that has one of the relations, or nil.
func (w *word) child(deps ...text.Dep) *word {
	for child := range w.children(deps...) {
		return child
	}
	return nil
}

// has reports whether a dependent with one of the relations is in the set.
func (w *word) has(words set, deps ...text.Dep) bool {
	for child := range w.children(deps...) {
		if child.in(words) {
			return true
		}
	}
	return false
}

// through returns the noun that depends on the word through one of the prepositions, or nil.
func (w *word) through(prepositions set) *word {
	for child := range w.children(text.Obl, text.Nmod) {
		if child.has(prepositions, text.Case) {
			return child
		}
	}
	return nil
}

// withConjuncts returns the word and the later members of its coordination.
func (w *word) withConjuncts() []*word {
	return slices.AppendSeq([]*word{w}, w.children(text.Conj))
}

func (w *word) is(forms ...string) bool {
	return w != nil && (slices.Contains(forms, w.Norm) || slices.Contains(forms, w.Lemma))
}

func (w *word) in(words set) bool { return w != nil && (words[w.Norm] || words[w.Lemma]) }

func (w *word) attached(deps ...text.Dep) bool { return w != nil && slices.Contains(deps, w.Dep) }

func (w *word) tag() text.Tag {
	if w == nil {
		return text.NoTag
	}
	return w.Tag
}

// set holds word forms or lemmas.
type set = map[string]bool
