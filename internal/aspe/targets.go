package aspe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"aspectmill/internal/nlp/lexicon"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/nlp/wordnet"
)

var (
	itemPronouns     = text.Set(`it they them this that these those one ones which both all everything itself mine`)
	pointers         = text.Set(`this these`)
	relativePronouns = text.Set(`that which who`)
	// portions pass an opinion on to what they hold: "a great pair of shoes".
	portions = text.Set(`pair piece kind sort type lot bit couple bunch one some all most none rest`)
	of       = text.Set(`of`)
	// judging verbs pass an opinion to their object: "I found the staff helpful".
	judging = text.Set(`find consider`)
)

// verbAspects are the verbs that name an aspect, with that name.
var verbAspects = map[string]string{
	"look": "look", "sound": "sound", "feel": "feel", "smell": "smell", "taste": "taste", "fit": "fit",
	"work": "performance", "perform": "performance", "function": "performance", "last": "durability",
	"build": "build", "make": "build", "construct": "build", "design": "design", "price": "price",
	"arrive": "delivery", "deliver": "delivery", "ship": "shipping", "package": "packaging", "pack": "packaging",
	"install": "installation", "locate": "location", "situate": "location", "decorate": "decor",
}

// theItem is the list of targets of an opinion on the item itself.
func theItem() []*word { return []*word{nil} }

// subjectOf returns the word that a predicate is said of, which another clause may hold, or nil.
func subjectOf(w *word) *word {
	subject := cmp.Or(w.child(text.Nsubj, text.NsubjPass), beforeCopula(w))
	switch {
	case w.attached(text.AclRelcl, text.Acl) && (subject == nil || subject.in(relativePronouns)):
		return w.parent
	case subject != nil:
		return subject
	case w.attached(text.Xcomp) && w.parent.in(judging):
		return w.parent.child(text.Obj)
	case w.attached(text.Conj, text.Xcomp, text.Advcl):
		return subjectOf(w.parent)
	}
	return nil
}

// beforeCopula returns the noun in "noun is very w", which holds where the parser has lost its way.
func beforeCopula(w *word) *word {
	prev := w.prev
	for prev.tag().IsAdverb() {
		prev = prev.prev
	}
	if !prev.is("be") || !prev.prev.tag().IsNoun() || prev.prev.child(text.Case) != nil {
		return nil
	}
	return prev.prev
}

// subjectTargets returns the things that a predicate is said of. Reviewers leave out a subject
// that is the item.
func subjectTargets(w *word) []*word {
	subject := subjectOf(w)
	if subject == nil {
		return theItem()
	}
	return things(subject.withConjuncts())
}

// objectTargets returns what a verb of attitude judges.
func objectTargets(verb *word) []*word {
	object := verb.child(text.Obj, text.NsubjPass)
	switch {
	case verb.is("like") && verb.has(would, text.Aux):
		return nil
	case verb.attached(text.AclRelcl) && (object == nil || object.in(relativePronouns)):
		return things([]*word{verb.parent})
	case object == nil:
		return theItem()
	}
	return things(slices.DeleteFunc(object.withConjuncts(), isClause))
}

// feelingTargets returns what the reviewer is happy or unhappy with.
func feelingTargets(w *word) []*word {
	if cause := w.through(about); cause != nil {
		return things(cause.withConjuncts())
	}
	return theItem()
}

// nominalTargets returns what a noun of opinion is about: "problems with the cable", "the case is junk".
func nominalTargets(noun *word) []*word {
	cause := noun.through(about)
	if cause == nil && noun.attached(text.Obj) {
		cause = noun.parent.through(about)
	}
	switch {
	case cause != nil && cause.has(with, text.Case):
		return things([]*word{cause})
	case noun.attached(text.Nsubj, text.NsubjPass) && !negated(noun):
		return nil // the noun is the topic: "the problem is ..."
	case noun.child(text.Cop) != nil:
		return subjectTargets(noun)
	case noun.child(text.Compound) != nil:
		return things([]*word{noun.child(text.Compound)})
	}
	return theItem()
}

var (
	with  = text.Set(`with`)
	would = text.Set(`would 'd`)
)

// things keeps the words that can be aspects, and turns pronouns for the item into nil.
func things(words []*word) []*word {
	var targets []*word
	for _, w := range words {
		if whole := w.through(of); whole != nil && w.in(portions) {
			w = whole
		}
		switch {
		case w.in(itemPronouns):
			w = nil
		case !isName(w):
			continue
		}
		if !slices.Contains(targets, w) {
			targets = append(targets, w)
		}
	}
	return targets
}

func isName(w *word) bool {
	return (w.tag().IsNoun() || w.tag() == text.VBG || standsAsNoun(w)) && strings.ContainsFunc(w.Norm, unicode.IsLetter)
}

// standsAsNoun is true of "remote" in "the remote is excellent", which is tagged as an adjective.
func standsAsNoun(w *word) bool {
	if w.tag() != text.JJ || !w.attached(text.Nsubj, text.NsubjPass, text.Obj) || w.child(text.Det, text.NmodPoss) == nil || w.in(determinerLike) {
		return false
	}
	_, graded := gradeOf(w, "")
	return !graded
}

// aspect returns the lemma and the extent of the aspect that the target heads.
func (f finding) aspect() (string, text.Span) {
	w := f.target
	if name, ok := verbAspects[w.Lemma]; ok && w.Tag.IsVerb() {
		return name, w.Span
	}
	if w.in(senses) { // "great sounding", tagged as a noun
		return strings.TrimSuffix(w.Norm, "ing"), w.Span
	}
	if !modifiesNoun(w.prev) || f.covers(w.prev) {
		return w.Lemma, w.Span
	}
	return w.prev.Lemma + " " + w.Lemma, text.Span{Start: w.prev.Start, End: w.End}
}

var senses = text.Set(`sounding looking smelling`)

// modifiesNoun is true of the first word of "battery life", and of "sound quality" and "front desk"
// when it is taken for an adjective, but not of "GREAT PRICE" taken for a name.
func modifiesNoun(w *word) bool {
	if !w.attached(text.Compound, text.Amod) || !w.next.tag().IsNoun() || w.in(senses) {
		return false
	}
	grade, graded := gradeOf(w, "")
	if w.attached(text.Compound) {
		return isName(w) && grade < lexicon.Plain
	}
	asNoun, _ := wordnet.Count(w.Norm, wordnet.Noun)
	asAdjective, _ := wordnet.Count(w.Norm, wordnet.Adjective)
	return !graded && w.parent == w.next && asNoun > asAdjective
}

// headOf returns the last word of an aspect.
func headOf(aspect string) string { return aspect[strings.LastIndexByte(aspect, ' ')+1:] }
