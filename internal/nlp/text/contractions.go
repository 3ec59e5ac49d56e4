package text

import (
	"bytes"
	"slices"
	"strings"

	"aspectmill/internal/nlp/wordnet"
)

var (
	clitics = Set("s re ve ll d m")
	// negatable holds what comes before "n't", with its apostrophe missing or misplaced or not.
	negatable = Set("is are was were do does did has have had ca could wo would sha should must might need ai")
	// fullForms spells out what "n't" leaves of an auxiliary.
	fullForms = map[string]string{"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
	// unmarked gives the length of the first word in other contractions written with no apostrophe.
	unmarked = map[string]int{
		"cannot": 3, "im": 1, "ive": 1, "youre": 3, "youll": 3, "youve": 3, "theyre": 4, "theyve": 4, "theyll": 4,
		"weve": 2, "hes": 2, "shes": 3, "thats": 4, "theres": 5, "whats": 4, "itll": 2,
	}
	// afterItIs holds words that follow "it's" and hardly ever the possessive "its".
	afterItIs = Set("a an the not no so too just also still really been got my in on like only all pretty way kind kinda")
)

func isClitic(word []byte) bool { return len(word) <= 2 && clitics[strings.ToLower(string(word))] }

// addWord appends the word at bytes[start:end], as two pieces if it is a contraction or has the
// start of the next sentence glued to it: "drinksWe".
func (t *tokenizer) addWord(start, end int, before gap) {
	if n := gluedStarter(t.bytes[start:end]); n > 0 {
		t.addWord(start, start+n, before)
		t.addWord(start+n, end, paragraph)
		return
	}
	t.add(start, end, word, before)
	whole := t.pieces[len(t.pieces)-1].norm
	tail := contractionTail(whole)
	if tail == "" || !bytes.EqualFold(t.bytes[max(start, end-len(tail)):end], []byte(tail)) {
		return
	}
	t.pieces = t.pieces[:len(t.pieces)-1]
	t.add(start, end-len(tail), word, before)
	t.add(end-len(tail), end, word, glued)
	t.pieces[len(t.pieces)-1].norm = spellTail(tail)
}

// contractionTail returns the second word of a contraction as it is written, or "".
func contractionTail(word string) string {
	for _, tail := range [...]string{"n't", "'nt", "nt"} {
		if stem, ok := strings.CutSuffix(word, tail); ok && negatable[stem] {
			return tail
		}
	}
	if at := strings.LastIndexByte(word, '\''); at > 0 && clitics[word[at+1:]] {
		return word[at:]
	}
	if at, ok := unmarked[word]; ok {
		return word[at:]
	}
	return ""
}

func spellTail(tail string) string {
	switch {
	case tail == "nt" || tail == "'nt":
		return "n't"
	case clitics[tail]:
		return "'" + tail
	}
	return tail
}

// gluedStarter returns where a capitalised sentence starter begins inside a word, or 0.
func gluedStarter(word []byte) int {
	for i := 3; i < len(word); i++ {
		if 'A' <= word[i] && word[i] <= 'Z' {
			if word[i-1] >= 'a' && starters[strings.ToLower(string(word[i:]))] && word[len(word)-1] >= 'a' {
				return i
			}
			break
		}
	}
	return 0
}

// mendContractions does what takes a look at the next piece.
func (t *tokenizer) mendContractions() {
	var itIs []int
	for i := 0; i+1 < len(t.pieces); i++ {
		p := &t.pieces[i]
		p.norm = fullForm(p.norm, t.pieces[i+1].norm)
		if p.norm == "its" && p.End-p.Start == 3 && meansItIs(t.pieces[i+1:]) {
			itIs = append(itIs, i)
		}
	}
	// Make room from the back, so that each piece moves once.
	end := len(t.pieces)
	t.pieces = append(t.pieces, make([]piece, len(itIs))...)
	for n, i := range slices.Backward(itIs) {
		copy(t.pieces[i+n+2:], t.pieces[i+1:end])
		it := t.pieces[i]
		it.norm, it.End = "it", it.End-1
		t.pieces[i+n], t.pieces[i+n+1] = it, piece{Span: Span{it.End, it.End + 1}, norm: "'s"}
		end = i
	}
}

// fullForm spells out the "ca" of "ca n't".
func fullForm(word, next string) string {
	if next == "n't" && fullForms[word] != "" {
		return fullForms[word]
	}
	return word
}

// meansItIs tells "its great" from "its great sound" by the pieces after "its".
func meansItIs(after []piece) bool {
	if afterItIs[after[0].norm] {
		return true
	}
	for i, p := range after[:min(len(after), 3)] {
		if p.class != word || dangling[p.norm] {
			return i > 0
		}
		if w := lookUp(p.norm); !w.Known || w.Usual < wordnet.Adjective {
			return false
		}
	}
	return len(after) < 3
}
