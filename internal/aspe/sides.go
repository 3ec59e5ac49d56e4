package aspe

import (
	"cmp"
	"slices"

	"aspectmill/internal/nlp/lexicon"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/nlp/wordnet"
)

// Listed is the rule for a thing that is only named, under pros or cons: "Pension", "Old vans".
const Listed Rule = "listed"

// listedConfidence is set, not fitted: no labelled corpus has sides.
const listedConfidence = 0.75

// listedTerms stand for the opinion on a thing that is only listed.
var listedTerms = map[Polarity]string{Positive: "a plus", Negative: "a minus"}

// Section is a stretch of a text that the reviewer put on one side, as under "Pros".
type Section struct {
	text.Span
	Side Polarity
}

// WithSides takes the sections' sides as evidence. A side settles the pairs whose own words leave doubt,
// and makes a pair of a thing that is named with no opinion. Plain words still win: "lovely" under cons is praise.
func WithSides(doc text.Doc, candidates []Candidate, sections []Section, extractor Extractor) []Candidate {
	if len(sections) == 0 {
		return candidates
	}
	bySentence := make([][]Candidate, len(doc.Sentences))
	for _, c := range withoutListed(candidates) {
		bySentence[c.Sentence] = append(bySentence[c.Sentence], c)
	}
	for i, sentence := range doc.Sentences {
		at := slices.IndexFunc(sections, func(s Section) bool { return s.Overlaps(sentence.Span) })
		if at < 0 {
			continue
		}
		side, words := sections[at].Side, newSentence(doc, i)
		for n, c := range bySentence[i] {
			if c.openToSide(words) {
				bySentence[i][n].Side = side
			}
		}
		for _, thing := range listedThings(words) {
			c := listed(doc, thing, side)
			if !slices.ContainsFunc(bySentence[i], func(other Candidate) bool {
				return other.Confidence >= extractor.likely() && (other.AspectSpan.Overlaps(thing.Span) || other.OpinionSpan.Overlaps(cmp.Or(c.AspectSpan, thing.Span)))
			}) {
				// "Lack of training" is not of the item as well.
				bySentence[i] = append(slices.DeleteFunc(bySentence[i], func(other Candidate) bool {
					return other.AspectSpan.Empty() && other.OpinionSpan.Overlaps(thing.Span)
				}), c)
			}
		}
	}
	all := slices.Concat(bySentence...)
	slices.SortStableFunc(all, inReadingOrder)
	return all
}

func withoutListed(candidates []Candidate) []Candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.Rule == Listed })
}

// openToSide reports whether the opinion could go either way: "long hours", "cheap", or "better pay", which may be a wish.
func (c Candidate) openToSide(sentence []word) bool {
	if c.Degree >= Excessive || notThings[headOf(c.Aspect)] || sentence[0].in(notThings) {
		return false
	}
	comparative := c.Rule == Amod && c.Grade > 0 && slices.ContainsFunc(sentence, func(w word) bool { return w.Tag == text.JJR && w.Overlaps(c.OpinionSpan) })
	return !c.Graded || !decided(c.Grade) || c.Term == "cheap" || comparative
}

// notThings are what people write when they have nothing to list.
var notThings = text.Set(`nothing none nil anything pro con positive negative complaint downside thing comment n/a na etc`)

// listedThings returns the heads of a sentence that is only a list of things.
func listedThings(sentence []word) (things []*word) {
	for i := range sentence {
		w := &sentence[i]
		if w.attached(text.Nsubj, text.NsubjPass, text.Cop, text.Aux, text.Expl) {
			return nil
		}
		first := w.parent == nil
		if (first || w.attached(text.Conj, text.Appos, text.List, text.Parataxis) && slices.Contains(things, w.parent)) && !w.in(notThings) && namesAThing(w) {
			things = append(things, w)
		}
	}
	return things
}

// namesAThing also takes a lone "Pay" or "Staff", which the tagger may read as a verb.
func namesAThing(w *word) bool {
	if isName(w) {
		return true
	}
	asNoun, _ := wordnet.Count(w.Norm, wordnet.Noun)
	return w.tag().IsVerb() && asNoun > 0 && w.child(text.Obj, text.Obl, text.Xcomp, text.Ccomp, text.Advmod, text.CompoundPrt) == nil
}

// listed makes a pair whose opinion is the phrase itself.
func listed(doc text.Doc, thing *word, side Polarity) Candidate {
	c := Candidate{
		Sentence: thing.sentence, Rule: Listed, Source: FromRules, Confidence: listedConfidence,
		Aspect: ItemTok, Term: listedTerms[side], Graded: true, Side: side,
	}
	phrase := thing.Span
	for modifier := range thing.children(text.Amod, text.Compound, text.Det, text.Nummod, text.Advmod) {
		if !modifier.is("the", "a", "an") {
			phrase.Start = min(phrase.Start, modifier.Start)
		}
	}
	switch topic := thing.through(of); {
	case topic != nil && isName(topic) && topic.End > thing.End && thing.is("lack", "lot", "plenty", "absence"):
		phrase.End = topic.End
		c.Aspect, c.AspectSpan = finding{target: topic, first: thing, last: thing}.aspect()
	case thing.tag().IsVerb():
		c.Aspect, c.AspectSpan = thing.Norm, thing.Span
	case !thing.in(itemPronouns):
		c.Aspect, c.AspectSpan = finding{target: thing, first: thing, last: thing}.aspect()
	}
	c.setOpinion(doc.Text, phrase)
	return c
}

// sideStrength is that of a pair which its side has settled.
func (c Candidate) sideStrength() float32 { return float32(c.Side.grade()) / float32(lexicon.Highest) }
