package aspe

import (
	"slices"
	"sort"

	"aspectmill/internal/text"
)

// Tagged is a pair as the neural tagger sees it.
type Tagged struct {
	Aspect, Opinion text.Span // an empty aspect is the item itself
	Polarity        Polarity  // after negation
	Certainty       float32   // the tagger's probability for that polarity
	Score           float32   // its probability for the pair
}

// Combine joins the rules' candidates and the tagger's pairs into one list, in reading order and
// with no pair twice. Like Candidates, it depends on nothing but the text.
func Combine(doc text.Doc, candidates []Candidate, tagged []Tagged, extractor Extractor) []Candidate {
	if extractor == Rules {
		return candidates
	}
	var combined []Candidate
	if extractor != Tagger {
		combined = slices.Clone(candidates)
	}
	for _, t := range tagged {
		c, ok := fromTagger(doc, t)
		if !ok {
			continue
		}
		if i := slices.IndexFunc(combined, c.samePair); i < 0 {
			combined = append(combined, c)
		} else if combined[i].Source == FromRules {
			combined[i].Source, combined[i].Verdict = FromBoth, c.Verdict
			combined[i].Confidence = max(combined[i].Confidence, c.Confidence)
		}
	}
	slices.SortStableFunc(combined, inReadingOrder)
	return combined
}

func (c Candidate) samePair(other Candidate) bool {
	return c.OpinionSpan.Overlaps(other.OpinionSpan) &&
		(c.AspectSpan.Overlaps(other.AspectSpan) || c.AspectSpan.Empty() && other.AspectSpan.Empty())
}

// fromTagger reads a tagged pair through the parse, which gives its heads and its negation.
func fromTagger(doc text.Doc, t Tagged) (Candidate, bool) {
	first, last := wordsIn(doc, t.Opinion)
	if first == nil {
		return Candidate{}, false
	}
	f := finding{first: first, last: last, head: topOf(first, last)}
	if first, last := wordsIn(doc, t.Aspect); first != nil {
		f.target = topOf(first, last)
	}
	c := f.candidate(doc.Text)
	c.Source, c.Verdict, c.Confidence = FromTagger, t.Polarity, t.Score
	return c, true
}

// wordsIn returns the first and last words of a span, as far as the end of its first sentence.
func wordsIn(doc text.Doc, span text.Span) (first, last *word) {
	i := sort.Search(len(doc.Sentences), func(i int) bool { return doc.Sentences[i].End > span.Start })
	if span.Empty() || i == len(doc.Sentences) {
		return nil, nil
	}
	sentence := newSentence(doc, i)
	for j := range sentence {
		if w := &sentence[j]; w.Overlaps(span) && !w.Tag.IsPunct() {
			if last = w; first == nil {
				first = w
			}
		}
	}
	return first, last
}
