package aspe

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Term is a member of the paper's set ST, with the sources that put it there.
type Term struct {
	Term        string
	Count       int64 // occurrences in the corpus
	PMIPolarity float64
	InPMI       bool
	InTagger    bool
	InLexicon   bool
}

const (
	// fewestOccurrences is how often a word must occur before its PMI means anything.
	fewestOccurrences = 5
	// clearPolarity is the PMI polarity beyond which a word is seldom merely descriptive.
	clearPolarity = 0.5
)

// fitTerms returns ST = ST_PMI ∪ ST_NN ∪ ST_Lex, as far as it occurs in the corpus, in alphabetical order.
func fitTerms(counts Counts, settings Settings) []Term {
	var terms []Term
	for _, word := range slices.Sorted(maps.Keys(counts.Terms)) {
		seen := counts.Terms[word]
		terms = append(terms, Term{
			Term:        word,
			Count:       max(seen.Occurrences, seen.Tagged),
			PMIPolarity: counts.pmiPolarity(word, settings.seeds()),
			InTagger:    seen.Tagged > 0,
			InLexicon:   settings.inLexicon(word),
		})
	}
	markPMI(terms, counts, settings.Q)
	return slices.DeleteFunc(terms, func(t Term) bool { return !t.InPMI && !t.InTagger && !t.InLexicon })
}

// markPMI takes the q words with the strongest polarity of each sign.
func markPMI(terms []Term, counts Counts, q int) {
	var ranked []*Term
	for i, term := range terms {
		if counts.Terms[term.Term].Patterns > 0 && term.Count >= fewestOccurrences && term.PMIPolarity != 0 {
			ranked = append(ranked, &terms[i])
		}
	}
	slices.SortStableFunc(ranked, func(a, b *Term) int {
		return cmp.Compare(math.Abs(b.PMIPolarity), math.Abs(a.PMIPolarity))
	})
	taken := map[Polarity]int{}
	for _, term := range ranked {
		sign := polarityOf(term.PMIPolarity)
		taken[sign]++
		term.InPMI = taken[sign] <= q
	}
}

// learn returns what the corpus teaches of the terms that no lexicon has. The paper takes them
// all; otherwise the evidence must be clear, or "electric" and "second-hand" would be opinions.
func learn(terms []Term, counts Counts, extractor Extractor) map[string]Polarity {
	learnt := map[string]Polarity{}
	for _, term := range terms {
		seen := counts.Terms[term.Term]
		switch {
		case term.InLexicon:
		case term.InTagger && (extractor == Paper || 2*seen.Tagged >= term.Count):
			learnt[term.Term] = polarityOf(seen.TaggedNet)
		case term.InPMI && (extractor == Paper || math.Abs(term.PMIPolarity) >= clearPolarity):
			learnt[term.Term] = polarityOf(term.PMIPolarity)
		}
	}
	return learnt
}
