package personal

import (
	"regexp"
	"slices"
	"strings"

	"aspectmill/internal/nlp/text"
)

var (
	streets = text.Set("street st road rd avenue ave boulevard blvd lane ln crescent parkway pkwy")
	// These end an address only with capitals: "a 32 gb flash drive" is none.
	lesserStreets = text.Set("drive dr way court ct place pl terrace close square sq circle highway hwy trail gardens grove row mews alley broadway loop park hill")
	// These come before the street's name.
	leadingStreets = text.Set("rue via viale piazza calle carrer avenida avenue boulevard rua paseo chemin ulica plaça улица проспект")
	streetEndings  = []string{"strasse", "straße", "gasse", "platz", "weg", "straat", "gracht", "laan", "gatan", "vej"}

	units = text.Set(`min mins minute minutes hour hours hr day days night nights week weeks year years block blocks mile miles km meter meters metre metres
		yard yards feet foot ft inch step steps stop stops star stars floor floors lane lanes way main major busy gb mb tb g am pm people`)

	postal = regexp.MustCompile(`(?i:\bp\.? ?o\.? box #?\d+|\b(?:apt|apartment)\.? #?\d+[a-z]\b|\b(?:zip|post) ?code:? (?:is )?\w*\d\w*)` +
		`|\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b|\b[A-Z]\d[A-Z] \d[A-Z]\d\b|\b[A-Z][a-z]+,? [A-Z]{2},? \d{5}(?:-\d{4})?\b`)
)

// addresses finds a house's number beside a street's name, and postal codes.
func addresses(s string, words []word) (found Details) {
	mayBePostal := false
	for i, w := range words {
		if w.digits == 0 {
			continue
		}
		before := at(words, i-1)
		mayBePostal = mayBePostal || before.capital || strings.HasSuffix(before.lower, "code") || slices.Contains([]string{"box", "apt", "apartment", "is"}, before.lower)
		if !isHouseNumber(w) {
			continue
		}
		if last, ok := streetAfter(words, i); ok {
			found = append(found, stretch(w, last, Address))
		} else if first, ok := streetBefore(words, i); ok {
			found = append(found, stretch(first, w, Address))
		}
	}
	if mayBePostal {
		found = append(found, matches(postal, s, Address)...)
	}
	return found
}

// isHouseNumber accepts 42 and 221b.
func isHouseNumber(w word) bool {
	return w.digits <= 5 && countDigits(w.lower[:w.digits]) == w.digits && len(w.lower) <= w.digits+1 && !strings.ContainsAny(w.gap, "$£€&")
}

// streetAfter finds the last word of "42 Elm Street" or "12 rue Cler".
func streetAfter(words []word, number int) (last word, ok bool) {
	if next := at(words, number+1); leadingStreets[next.lower] && (next.lower != "via" || next.capital) && (next.spaced() || next.gap == ", ") {
		return lastCapital(words, number+2), at(words, number+2).spaced()
	}
	capitals := true
	for i := number + 1; i <= number+5; i++ {
		w := at(words, i)
		if joined := w.spaced() || i == number+1 && w.gap == ", " || w.gap == "'" || w.afterStop() && i > number+1 && len(words[i-1].lower) <= 2; !joined {
			break
		}
		if named := i > number+1; named && streets[w.lower] && (capitals || i <= number+3) || capitals && w.capital && lesserStreets[w.lower] && (named || w.lower == "broadway") {
			return w, true
		}
		if grammar[w.lower] && len(w.lower) > 1 || units[w.lower] && w.lower != "main" || w.lower == "a" {
			break
		}
		capitals = capitals && (w.capital || w.digits > 0 || w.lower == "s")
	}
	return word{}, false
}

// lastCapital returns the end of a name that starts at word i, as in "de la Paix".
func lastCapital(words []word, i int) word {
	for next := at(words, i+1); next.spaced() && (next.capital || particles[words[i].lower]); next = at(words, i+1) {
		i++
	}
	return at(words, i)
}

// streetBefore finds the first word of "Hauptstraße 5" or "Via Roma, 12".
func streetBefore(words []word, number int) (first word, ok bool) {
	before := at(words, number-1)
	if w := words[number]; !before.capital || !w.spaced() && w.gap != ", " || units[at(words, number+1).lower] {
		return word{}, false
	}
	if slices.ContainsFunc(streetEndings, func(ending string) bool { return strings.HasSuffix(before.lower, ending) }) {
		return before, true
	}
	for i := number - 2; i >= max(0, number-5) && words[i+1].spaced(); i-- {
		if leadingStreets[words[i].lower] && (words[i].capital || words[i].lower != "via" && !streets[words[i].lower]) {
			return words[i], true
		}
	}
	return word{}, false
}
