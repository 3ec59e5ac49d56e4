package statements

import (
	"sort"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/nlp/text"
)

// Version changes when this code would find other statements with the same weights.
const Version = 1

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

// Find returns a parsed document's statements in order. The encoding is the shipped tagger's, of the same document.
func (m *Model) Find(doc text.Doc, encoding bert.Encoding) (found []Statement) {
	for _, clause := range clauses(doc) {
		reading := m.read(m.pieces(doc.Text, clause.Span))
		if class := decide(m.classify(reading, tokensIn(encoding, clause.Span))); class != none {
			found = append(found, Statement{clause.Span, classes[class].kind, classes[class].polarity, NewVector(m.vector(reading))})
		}
	}
	return found
}

// Embed returns the vector that a statement of these words would have. It is zero if there are none.
func (m *Model) Embed(s string) Vector {
	pieces := m.pieces(s, text.Span{End: int32(len(s))})
	if len(pieces) == 0 {
		return Vector{}
	}
	return NewVector(m.vector(m.read(pieces)))
}

// Chance guesses, from some words alone, how likely they are to be a statement of a kind. Find is surer.
func (m *Model) Chance(s string, kind Kind) (chance float32) {
	for c, p := range softmax(m.guess.apply(m.read(m.pieces(s, text.Span{End: int32(len(s))})).gist)) {
		if classes[c].kind == kind {
			chance += p
		}
	}
	return chance
}

// maxPieces bounds the work on one clause. Only debris, such as an address, is longer.
const maxPieces = 64

func pieceIDs(tokenizer *bert.Tokenizer, source string, span text.Span) []int32 {
	pieces := tokenizer.Append(nil, source, span)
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
	spans, width := encoding.Spans, encoding.Vectors.Shape[1]
	start := sort.Search(len(spans), func(i int) bool { return spans[i].End > span.Start })
	end := sort.Search(len(spans), func(i int) bool { return i >= start && spans[i].Start >= span.End })
	return encoding.Vectors.Floats[start*width : min(end, start+maxPieces)*width]
}
