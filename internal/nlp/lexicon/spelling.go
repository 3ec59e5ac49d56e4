package lexicon

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"aspectmill/internal/nlp/wordnet"
)

//go:embed spellings.txt
var spellingsFile string

// The fewest letters of a word that one wrong letter leaves in no doubt, and of one that its consonants tell even with a slip.
const shortestSlip, shortestByEar = 6, 11

type spelling struct{ word, squeezed, consonants string }

type spellingTable struct {
	forms     map[string]string // an emoji or a short form, and its word
	byInitial [256][]spelling
}

var spellings = sync.OnceValue(func() *spellingTable {
	table := &spellingTable{forms: map[string]string{}}
	for line := range entries(spellingsFile) {
		words, forms, _ := strings.Cut(line, ":")
		for form := range strings.FieldsSeq(forms) {
			table.forms[form] = words
		}
		for word := range strings.FieldsSeq(words) {
			table.byInitial[word[0]] = append(table.byInitial[word[0]], spelling{word, squeeze(word), consonants(word)})
		}
	}
	return table
})

// Respell returns the opinion word that a lower-case word or a run of emoji stands for, or "" if there is none:
// "terrible" for "terible" and for "👎", "good" for "goooood".
func Respell(written string) string {
	table := spellings()
	if word, ok := table.forms[written]; ok || written == "" {
		return word
	}
	if written[0] > 'z' {
		for _, r := range written {
			if word, ok := table.forms[string(r)]; ok {
				return word
			}
		}
		return ""
	}
	squeezed, found := squeeze(written), ""
	for _, s := range table.byInitial[written[0]] {
		if s.squeezed == squeezed {
			found = s.word
			break
		}
		if len(s.word) >= shortestSlip && oneSlipApart(s.squeezed, squeezed) ||
			found == "" && min(len(s.word), len(written)+1) >= shortestByEar && oneSlipApart(s.consonants, consonants(written)) {
			found = s.word
		}
	}
	if found == "" || found == written || isWord(written) {
		return ""
	}
	return found
}

// squeeze writes each run of one letter once.
func squeeze(word string) string {
	squeezed := make([]byte, 0, 24)
	for i := range len(word) {
		if i == 0 || word[i] != word[i-1] {
			squeezed = append(squeezed, word[i])
		}
	}
	return string(squeezed)
}

func consonants(word string) string {
	return string(slices.DeleteFunc([]byte(squeeze(word)), func(c byte) bool { return strings.IndexByte("aeiouy", c) >= 0 }))
}

// oneSlipApart reports whether one letter is wrong, missing or extra, or two have changed places.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

func isWord(word string) bool {
	for _, pos := range []wordnet.POS{wordnet.Noun, wordnet.Verb, wordnet.Adjective, wordnet.Adverb} {
		if wordnet.Has(wordnet.Lemma(word, pos), pos) {
			return true
		}
	}
	return false
}
