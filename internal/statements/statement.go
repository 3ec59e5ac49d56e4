package statements

import (
	"math"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/nlp/text"
)

// Version changes when this code would find other statements with the same weights.
const Version = 3

// Kind is what a statement does.
type Kind string

// The kinds.
const (
	Problem Kind = "problem" // something that went wrong or displeased
	Request Kind = "request" // something wanted
	Praise  Kind = "praise"  // something that pleased
	Verdict Kind = "verdict" // a judgement or a consequence that gives no reason
)

// Polarity is a statement's side. Problems and requests are negative, praise is positive, and a verdict is either.
type Polarity string

// The polarities.
const (
	Positive Polarity = "positive"
	Negative Polarity = "negative"
)

// Statement is a sentence, or a clause where a sentence says two things.
type Statement struct {
	text.Span
	Kind     Kind
	Polarity Polarity
	Vector   Vector
}

// joinGain is how much clearer a reason must get for a problem to take in the narrative before it.
const joinGain = 0.05

// settle makes statements of a document's clauses. It calls weigh for each in turn.
func (m *Model) settle(doc text.Doc, all []clause, sections []Section, weigh func(clause) ([]float32, Vector, float32)) (found []Statement) {
	var lead *clause // the clause before, if it is no statement
	for _, clause := range all {
		p, vector, clarity := weigh(clause)
		class := decide(weighSections(p, clause, sections))
		if class == none {
			lead = &clause
			continue
		}
		s := Statement{clause.Span, classes[class].kind, classes[class].polarity, vector}
		if class == problem && !clause.foreign && lead != nil && lead.sentence == clause.sentence {
			// "I tried to log in but it doesn't work" has its reason in the part that is only narrative.
			both := text.Span{Start: lead.Start, End: clause.End}
			if vector, clearer := m.vector(m.readText(both.In(doc.Text))); clearer > clarity+joinGain {
				s.Span, s.Vector = both, vector
			}
		}
		found, lead = append(found, s), nil
	}
	return found
}

const (
	// A clause that is clearly a known reason is the likelier to give one, and a vague one to be a verdict or narrative.
	usualClarity = 0.6
	plainReason  = 0.82
	clarityOdds  = 2.5 // their logarithm, for each unit of clarity
)

// weigh returns the odds of each class for a clause, its vector, and its clarity.
func (m *Model) weigh(reading reading, tokens []float32) (odds []float32, _ Vector, clarity float32) {
	vector, clarity := m.vector(reading)
	return withClarity(m.classify(reading, tokens), clarity), vector, clarity
}

// withClarity changes the classes' probabilities by how clearly a clause gives a known reason.
func withClarity(odds []float32, clarity float32) []float32 {
	for _, c := range []class{problem, request, praise} {
		odds[c] *= float32(math.Exp(float64(clarityOdds * (clarity - usualClarity))))
	}
	if clarity >= plainReason { // a verdict gives none
		odds[problem], odds[badVerdict] = odds[problem]+odds[badVerdict], 0
		odds[praise], odds[goodVerdict] = odds[praise]+odds[goodVerdict], 0
	}
	return odds
}

// Embed returns the vector that a statement of these words would have. It is zero if there are none.
func (m *Model) Embed(s string) (v Vector) {
	if pieces := m.pieces(s, text.Whole(s)); len(pieces) > 0 {
		v, _ = m.vector(m.read(pieces))
	}
	return v
}

// vector also returns how clearly the words give a known reason.
func (m *Model) vector(r reading) (_ Vector, clarity float32) {
	drawn, clarity := m.reasons.draw(m.direction(r))
	return NewVector(drawn), clarity
}

// Chance guesses, from some words alone, how likely they are to be a statement of a kind. [Finder.Find] is surer.
func (m *Model) Chance(s string, kind Kind) (chance float32) {
	for c, p := range softmax(m.guess.apply(m.readText(s).gist)) {
		if classes[c].kind == kind {
			chance += p
		}
	}
	return chance
}

func (m *Model) readText(s string) reading { return m.read(m.pieces(s, text.Whole(s))) }

// maxPieces bounds the work on one clause. Only debris, such as an address, is longer.
const maxPieces = 64

func pieceIDs(tokenizer *bert.Tokenizer, source string, span text.Span) []int32 {
	pieces := tokenizer.Append(make([]bert.Piece, 0, min(span.End-span.Start, maxPieces)/2), source, span)
	ids := make([]int32, min(len(pieces), maxPieces))
	for i := range ids {
		ids[i] = pieces[i].ID
	}
	return ids
}

func (m *Model) pieces(source string, span text.Span) []int32 {
	return pieceIDs(m.tokenizer, source, span)
}

// tokensIn returns the tagger's vectors for the pieces of a span, one after another.
func tokensIn(encoding bert.Encoding, span text.Span) []float32 {
	start, end := rowsIn(encoding, span)
	return encoding.Vectors.Floats[start*encoding.Vectors.Shape[1] : end*encoding.Vectors.Shape[1]]
}

func rowsIn(encoding bert.Encoding, span text.Span) (start, end int) {
	start, end = encoding.Rows(span)
	return start, min(end, start+maxPieces)
}
