package text

import (
	"strings"
	"sync"
	"unicode/utf8"

	"gopkg.in/neurosnap/sentences.v1"
	"gopkg.in/neurosnap/sentences.v1/data"
)

// LongestSentence is the most tokens that a sentence has. A longer run is cut, at a comma if it can be.
const LongestSentence = 120

// punkt is what prose's sentence splitter, Punkt (Kiss and Strunk 2006), has learnt about English.
// The splitter itself works on words between spaces, and so cannot end a sentence in "great.The".
var punkt = sync.OnceValue(func() *sentences.Storage {
	model, err := sentences.LoadTraining(data.MustAsset("data/english.json"))
	if err != nil {
		panic(err) // the data is compiled in
	}
	for word := range Set("ok ill wash wed ore gen col ala cos rep reps sw ms pa va ga") {
		model.AbbrevTypes.Remove(word) // in a review these are words
	}
	for word := range Set("etc approx appt apt avg blvd esp ex hr hrs incl lb lbs min mins misc mt oz rd ref sq yrs bzw ggf usw evtl inkl aprox") {
		model.AbbrevTypes.Add(word)
	}
	return model
})

// seenInLowerCase masks the flags of Punkt's orthographic context that say so.
const seenInLowerCase = 0b1110000

var (
	// titles are the abbreviations that never end a sentence.
	titles = Set("mr mrs dr prof mt vs approx esp incl e.g. i.e. z.b. d.h. u.a. т.е. т.к.")
	// starters begin a sentence when they have a capital, even with no full stop before them.
	starters = Set("the this these it we they there my our if when however overall also but after")
	// continuations carry a sentence on after an ellipsis.
	continuations = Set("and but or because which though to for with")
	// dangling words do not end one.
	dangling = Set(`a an the and but or & of to for from with in on at by as about than that because if when is are was were be
		's very so too just really quite not n't like called named`)
)

// sentenceLength returns how many of the pieces make the next sentence.
func sentenceLength(pieces []piece) int {
	limit, comma := min(len(pieces), LongestSentence+1), LongestSentence
	stop, quoted := -1, false // the mark that closing quotes and brackets trail, and whether a quote is open
	for i := 1; i < limit; i++ {
		previous, next := &pieces[i-1], &pieces[i]
		switch {
		case isStop(previous):
			stop = i - 1
		case previous.class == word || previous.class == address || previous.norm == ",":
			stop = -1
		}
		quoted = quoted != (previous.norm == `"`)
		switch {
		case startsLine(previous, next), i >= shortestUnstopped && next.gap != glued && unstopped(firstLetter(previous)) && unstopped(firstLetter(next)):
			return i
		case stop >= 0 && !trails(next, quoted):
			if endsSentence(pieces[:i+1], stop) {
				return i
			}
			stop = -1
		case next.capitalised && startsAfresh(pieces, i):
			return i
		}
		if i > LongestSentence/2 && (previous.norm == "," || previous.norm == ";") {
			comma = i
		}
	}
	if len(pieces) > LongestSentence {
		return comma
	}
	return len(pieces)
}

// startsLine tells a line break that was meant from one that only wraps a long line.
func startsLine(previous, next *piece) bool {
	return next.gap == paragraph || next.gap == wrap && (next.class != word || next.capitalised && !dangling[previous.norm])
}

// shortestUnstopped is the fewest letters after which a space ends a sentence in Thai, where it also parts a list.
const shortestUnstopped = 12

func firstLetter(p *piece) rune {
	r, _ := utf8.DecodeRuneInString(p.norm)
	return r
}

func isStop(p *piece) bool {
	return p.class == mark && (p.norm[0] == '.' || p.norm[0] == '!' || p.norm[0] == '?') ||
		p.class == word && p.norm[len(p.norm)-1] == '.'
}

// trails reports whether a piece belongs with the stop before it.
func trails(p *piece, quoted bool) bool {
	switch p.norm {
	case ")", "]", ",", ";", "」", "』", "】":
		return true
	case `"`:
		return quoted
	case "'":
		return p.gap == glued
	}
	return p.class == emoji || p.class == mark && isStop(p)
}

// endsSentence decides whether the last of the pieces starts a sentence, after pieces[stop].
func endsSentence(pieces []piece, stop int) bool {
	mark, next := &pieces[stop], &pieces[len(pieces)-1]
	if stop == 0 && mark.class != word {
		return false // nothing has been said yet
	}
	before := pieces[max(stop-1, 0)].norm
	enclosed := stop < len(pieces)-2 && pieces[len(pieces)-2].class != emoji
	switch {
	case mark.class == word: // "U.S."
		return !titles[mark.norm] && opensSentence(next)
	case mark.norm == "." && mark.gap == glued && isAbbreviation(before):
		return !titles[before] && opensSentence(next)
	case strings.HasPrefix(mark.norm, ".."): // reviewers use it both for a full stop and for a pause
		return !dangling[before] && (next.capitalised || !continuations[next.norm])
	case enclosed: // "it was cheap (really!) and good"
		return next.capitalised || next.class != word || Unspaced(firstLetter(next))
	}
	return true
}

func isAbbreviation(word string) bool {
	return len(word) <= 6 && (len(word) == 1 && isLetter(word[0]) || punkt().AbbrevTypes.Has(word))
}

// opensSentence is Punkt's test after an abbreviation: a capital on a word that does not always have one.
func opensSentence(p *piece) bool {
	return p.capitalised && (p.norm == "i" || punkt().OrthoContext[p.norm]&seenInLowerCase != 0)
}

// startsAfresh finds the seam where a line break was lost: "Great hotel We stayed a week".
func startsAfresh(pieces []piece, i int) bool {
	previous, p := &pieces[i-1], &pieces[i]
	if i+1 == len(pieces) || pieces[i+1].capitalised || pieces[i+1].class != word {
		return false
	}
	return (previous.class == emoji && i > 1 || previous.class == word && !dangling[previous.norm]) && starters[p.norm]
}
