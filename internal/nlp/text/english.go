package text

import (
	"unicode"
	"unicode/utf8"
)

var (
	// grammarWords are English words that WordNet leaves out, or has only in a rare sense.
	grammarWords = Set(`the and of to for from with this that these those it its i my me we our you your they their them he she
		his her is are was were be been has have had does did not but or if when what which who how than because would could should
		can n't there very at by about`)

	loanWords = Set("café décor entrée entrées fiancé fiancée crème brûlée naïve sauté jalapeño piña cliché résumé rosé façade")

	// foreignWords are common in reviews in other languages of the Latin alphabet, and rare in English ones.
	foreignWords = Set(`
		der das und ist nicht sehr ein eine einen ich wir mit für auf zu von auch aber gute gutes guter sich dem bei nur
		kann alles einfach schnell zimmer lage schlecht leider keine kein immer sind wie
		le la les des du de et est une un je nous pas très tres avec dans sur que qui ne bien bon bonne mais au ce il c'est j'ai trop merci
		el y es una muy por para pero del lo su en más bueno buena buen excelente todo mejor nada gracias
		di che molto ottimo ottima ottimi è della nel sono più buono buona tutto bello
		não muito uma bom boa ótimo mas foi
		het een niet zeer op voor goed ik maar te zijn
		og ikke jeg det er på til af som har kan virker och inte är att jag mycket meget ikkje
		nie się jest bardzo na że jak dobry polecam
		ve bir çok bu için güzel ama yang tidak sangat bagus ini saya`)
)

// English reports whether a text may be English. It is false only for a text that is plainly in
// another language: mostly in another script, or mostly of unknown words with some of them
// recognisably foreign. Short, odd and wordless texts count as English.
func English(text string) bool {
	const glance, sample = 200, 4000 // bytes
	return weigh(text[:min(len(text), glance)]).english() || weigh(text[:min(len(text), sample)]).english()
}

// evidence counts words of each sort, and letters of each script.
type evidence struct {
	grammar, known, unknown, foreign int
	latinLetters, otherLetters       int
}

func (e evidence) english() bool {
	familiar := e.grammar + e.known
	switch {
	case e.otherLetters > 2*e.latinLetters, e.otherLetters >= 4 && familiar == 0:
		return false
	case familiar == 0:
		return e.foreign == 0 || e.foreign+e.unknown < 2
	}
	// Other languages have "i", "for" and "was" too, so grammar words do not save a text of strange ones.
	strange := e.foreign + e.unknown
	return e.foreign < 2 || strange <= familiar+1 || e.foreign <= 2*e.grammar && strange <= 2*familiar
}

func weigh(text string) evidence {
	a := analyzers.Get().(*analyzer)
	defer a.release()
	var e evidence
	for i, p := range a.tokenizer.tokenize(text) {
		if p.class == word {
			e.add(p.norm, p.capitalised, i == 0)
		}
	}
	return e
}

// add counts a word. What may be a name, as in "we loved La Quinta", is no sign of a language.
func (e *evidence) add(word string, capitalised, first bool) {
	latin, accented, other := countLetters(word)
	e.latinLetters += latin
	switch {
	case other > latin:
		if other > 1 { // a letter alone is a symbol, or part of a face: "ツ"
			e.otherLetters += other
		}
	case grammarWords[word]:
		e.grammar++
	case foreignWords[word]:
		if first || !capitalised {
			e.foreign++
		}
	case latin < 3:
	case accented == 0 && lookUp(word).Known, loanWords[word]:
		e.known++
	case capitalised:
	case accented > 0:
		e.foreign++
	default:
		e.unknown++
	}
}

func countLetters(word string) (latin, accented, other int) {
	for _, r := range word {
		switch {
		case !unicode.IsLetter(r):
		case r < utf8.RuneSelf:
			latin++
		case unicode.Is(unicode.Latin, r):
			latin++
			accented++
		case !unicode.Is(unicode.Common, r): // "𝐛𝐨𝐥𝐝" is in no script
			other++
		}
	}
	return latin, accented, other
}
