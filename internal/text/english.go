package text

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// grammarWords are English words that WordNet leaves out, or has only in a rare sense.
	grammarWords = set(`the and of to for from with this that these those it its it's i my me we our you your they their them he she
		his her is are was were be been has have had does did not but or if when what which who how than because would could should
		can don't doesn't didn't isn't can't i'm there very at by about`)

	// foreignWords are common in reviews in other languages of the Latin alphabet, and rare in English ones.
	foreignWords = set(`
		der das und ist nicht sehr ein eine einen ich wir mit für auf zu von auch aber gut gute gutes guter sich den dem im bei nur
		kann alles einfach schnell zimmer lage schlecht leider keine kein immer sind wie
		le la les des du de et est une un je nous pas très tres avec dans sur que qui ne bien bon bonne mais au ce il c'est j'ai trop merci
		el los las y es una muy con por para pero del lo se su en más bueno buena buen excelente todo mejor nada gracias
		di che molto ottimo ottima ottimi è ed della per nel sono ma più buono buona tutto bello
		não muito uma um com bom boa ótimo mas foi em da
		het een van niet zeer op voor goed ik maar te zijn
		og ikke jeg det er på til af som med har kan min virker och inte är att jag bra mycket meget ikkje
		nie się jest bardzo na ale że jak dobry polecam
		ve bir çok bu için güzel ama yang dan tidak sangat bagus ini saya`)
)

// English reports whether a text may be English. It is false only for a text that is plainly in
// another language: mostly in another script, or mostly of unknown words with some of them
// recognisably foreign. Short, odd and wordless texts count as English.
func English(text string) bool {
	const sample = 2000 // bytes: enough to tell
	var e evidence
	for word := range strings.FieldsFuncSeq(strings.ToLower(ownWords(text, sample)), isNotInWord) {
		e.add(word)
	}
	if e.otherScript > 2*e.latinLetters || e.otherScript > e.latinLetters/2 && e.grammar == 0 && e.otherScript >= 4 {
		return false
	}
	signs := e.foreign + e.accented
	strangers := signs + e.unknown
	plainly := signs >= 2 || signs == 1 && strangers >= 2 && e.known <= 1
	return !plainly || signs <= 2*e.grammar || strangers <= e.known+e.grammar
}

// ownWords returns the start of a text, less markup and scripts.
func ownWords(text string, limit int) string {
	a := analyzers.Get().(*analyzer)
	defer analyzers.Put(a)
	p := &a.tokenizer.plain
	p.decode(text[:min(len(text), 16*limit)])
	blankDebris(p.bytes)
	own := bytes.TrimLeft(p.bytes, " \n\f\x00")
	return string(own[:min(len(own), limit)])
}

func isNotInWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != '\'' }

// evidence counts words of each sort, and letters of each script.
type evidence struct {
	grammar, known, unknown, foreign, accented int
	latinLetters, otherScript                  int
}

func (e *evidence) add(word string) {
	latin, other := 0, 0
	for _, r := range word {
		if r < utf8.RuneSelf || unicode.Is(unicode.Latin, r) {
			latin++
		} else if unicode.IsLetter(r) && !unicode.Is(unicode.Common, r) { // not "𝐛𝐨𝐥𝐝"
			other++
		}
	}
	e.latinLetters += latin
	switch {
	case other > latin:
		if other > 1 { // a letter alone is a symbol, or part of a face: "ツ"
			e.otherScript += other
		}
	case grammarWords[word]:
		e.grammar++
	case foreignWords[word]:
		e.foreign++
	case latin < 3 || len(word) > longestWord:
	case len(word) > latin:
		e.accented++
	case lookUp(word).Known:
		e.known++
	default:
		e.unknown++
	}
}
