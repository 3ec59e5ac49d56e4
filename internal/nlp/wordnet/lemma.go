package wordnet

import "strings"

// endings are the detachment rules of WordNet's morphy(7WN): an inflection, and what replaces it.
var endings = [...][][2]string{
	Noun: {
		{"s", ""}, {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"},
		{"men", "man"}, {"ies", "y"},
	},
	Verb:      {{"s", ""}, {"ies", "y"}, {"es", ""}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""}},
	Adjective: {{"er", "e"}, {"est", "e"}, {"er", ""}, {"est", ""}},
	Adverb:    nil,
}

// shortestStem keeps the rules from reading "ios" as the plural of "io".
const shortestStem = 3

// Lemma returns the dictionary form of a word, or the word itself if WordNet knows none.
// Of several readings it takes the commonest: the verb "found" is "find", and "data" stays "data".
func Lemma(word string, pos POS) string {
	best, bestCount := word, -1
	consider := func(lemma string) {
		if count, ok := Count(lemma, pos); ok && count > bestCount {
			best, bestCount = lemma, count
		}
	}
	irregular := list(exceptions.cell(word, int(pos)))
	for _, lemma := range irregular {
		consider(lemma)
	}
	if irregular == nil && !strings.HasSuffix(word, "ss") {
		for _, ending := range endings[pos] {
			stem, ok := strings.CutSuffix(word, ending[0])
			if ok && (pos == Verb || len(stem)+len(ending[1]) >= shortestStem) {
				consider(stem + ending[1])
			}
		}
	}
	consider(word)
	return best
}
