package pos

import (
	"strings"
	"unicode"

	"aspectmill/internal/nlp/text/linear"
	"aspectmill/internal/nlp/wordnet"
)

// Word is what the models know of a word before they see its sentence.
type Word struct {
	Form     uint32    // the word, with all numbers of one kind alike
	Stem     uint32    // the lemma of its commonest reading
	Suffixes [4]uint32 // its last one to four bytes
	Prefix   uint32    // its first three bytes
	Shape    uint32    // its runs of letters, digits and marks
	Readings uint32    // the parts of speech and inflections that WordNet allows
	Usage    uint32    // how WordNet's tagged corpus divides among those
	Category uint32    // what kind of thing it names: a person, a time…
	Usual    wordnet.POS
	Known    bool          // WordNet has a reading, the commonest of which is Usual
	Noun     bool          // WordNet lists it as a noun, just as it is
	Lemmas   [parts]string // supposing that it is an inflected noun, verb and so on
	Case     Case

	initial byte
	context uint32 // the word as prose's features spell it
	ending  uint32 // the last three bytes of that
}

const parts = wordnet.Adverb + 1

// Case is what a word's capitals say about it.
type Case uint8

// The cases.
const (
	Lower       Case = iota
	Uninformed       // at the start of a sentence, in a title, or shouted
	Capitalised      // where nothing calls for a capital
	Acronym
)

// NewWord describes a word given in lower case. It takes several microseconds: cache the result.
func NewWord(norm string) Word {
	context := proseSpelling(norm)
	w := Word{
		Form:    linear.Hash(norm),
		Prefix:  linear.Hash(norm[:min(len(norm), 3)]),
		Shape:   shape(norm),
		initial: norm[0],
		context: linear.Hash(context),
		ending:  linear.Hash(suffix(context, 3)),
	}
	if isDigit(norm[0]) && isDigit(norm[len(norm)-1]) {
		w.Form = w.context + w.Shape
	}
	for i := range w.Suffixes {
		w.Suffixes[i] = linear.Hash(suffix(norm, i+1))
	}
	w.Stem = w.Form
	w.Lemmas = w.lookUp(norm)
	w.Noun = w.Readings&(1<<wordnet.Noun) != 0
	if hyphen := strings.LastIndexByte(norm, '-'); hyphen > 0 && !w.Known {
		w.lookUp(norm[hyphen+1:]) // "noise-cancelling" behaves like its end
	}
	return w
}

// lookUp fills in what WordNet says of a word, and returns its lemma as each part of speech.
func (w *Word) lookUp(norm string) (lemmas [parts]string) {
	var counts [parts]int
	total := 0
	for pos := range parts {
		lemma := wordnet.Lemma(norm, pos)
		lemmas[pos] = lemma
		count, listed := wordnet.Count(lemma, pos)
		if !listed {
			continue
		}
		if lemma == norm || wordnet.Has(norm, pos) {
			w.Readings |= 1 << pos
		}
		if lemma != norm {
			w.Readings |= 16 << pos
		}
		if pos == wordnet.Noun {
			w.Category = linear.Hash(wordnet.Senses(lemma)[0].Category())
		}
		counts[pos] = count + 1
		total += counts[pos]
		if !w.Known || counts[pos] > counts[w.Usual] {
			w.Known, w.Usual, w.Stem = true, pos, linear.Hash(lemma)
		}
	}
	for _, count := range counts {
		w.Usage = w.Usage<<2 | share(count, total)
	}
	return lemmas
}

// share grades a part of a total: none, rare, common or nearly all.
func share(part, total int) uint32 {
	switch {
	case part == 0:
		return 0
	case part*5 < total:
		return 1
	case part*5 < total*4:
		return 2
	}
	return 3
}

// shape hashes the first few runs of a word: "mp3" and "ps4" are alike.
func shape(norm string) uint32 {
	runs := make([]rune, 0, 4)
	for _, r := range norm {
		if unicode.IsLetter(r) {
			r = 'a'
		} else if unicode.IsDigit(r) {
			r = '0'
		}
		if len(runs) == 0 || len(runs) < cap(runs) && runs[len(runs)-1] != r {
			runs = append(runs, r)
		}
	}
	return linear.Hash(string(runs))
}

func suffix(s string, n int) string { return s[max(len(s)-n, 0):] }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
