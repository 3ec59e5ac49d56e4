package report

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strings"

	"aspectmill/internal/aspe"
	"aspectmill/internal/text"
)

// mention is a pair on its way into the scopes that its review belongs to.
type mention struct {
	*Pair
	rank
	review *Review
	census *Census
	signed bool     // its sentence may not be quoted
	cut    *excerpt // made for the first scope that wants it
}

func newMention(r *Review, index int, census *Census) mention {
	p := &r.Pairs[index]
	sentence := p.Within.In(p.Source)
	score := float64(p.Quotability(sentence))
	// Praise in a one-star review is often irony, or about a rival: a poor example either way.
	if r.Rating != nil {
		apart := 5 - *r.Rating
		if p.Polarity == aspe.Negative {
			apart = *r.Rating - 1
		}
		score *= 1 - apart*apart/32
	}
	if sharesSentence(r.Pairs, index) {
		score *= 0.8
	}
	return mention{Pair: p, rank: rank{score, tieBreak(r.ID, index)}, review: r, census: census, signed: signed(sentence, r.UserID)}
}

// sharesSentence reports whether a pair's neighbour is on another aspect, or takes the other side,
// in the same sentence.
func sharesSentence(pairs []Pair, index int) bool {
	p := &pairs[index]
	return slices.ContainsFunc(pairs[max(0, index-1):min(len(pairs), index+2)], func(other Pair) bool {
		return other.Within == p.Within && (other.Name != p.Name || other.Polarity != p.Polarity)
	})
}

// signed reports whether a sentence holds its writer's id. A very short one would match by chance.
func signed(sentence, userID string) bool {
	return len(userID) > 3 && strings.Contains(sentence, userID)
}

// tieBreak is a number that depends on nothing but what it names.
func tieBreak(id string, index int) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(binary.AppendUvarint([]byte(id), uint64(index))) // it never fails
	return hash.Sum64()
}

func (m *mention) excerpt() *excerpt {
	if m.cut == nil {
		m.cut = newExcerpt(m.Source, m.Within, Mark{Span: m.AspectSpan, Role: AspectRole}, Mark{Span: m.OpinionSpan, Role: OpinionRole})
		m.cut.sign(m.review, m.census)
	}
	return m.cut
}

// excerpt is a copy of just enough of a review to quote it. Most are soon displaced by better ones,
// so the masking and tidying wait until the end.
type excerpt struct {
	text     string
	sentence text.Span
	marks    []Mark
	source   Quote // all but the words
}

func newExcerpt(review string, sentence text.Span, marks ...Mark) *excerpt {
	around := marks[len(marks)-1].Span
	from := max(0, max(sentence.Start, around.Start-2*quoteBytes)-longestSecret)
	to := min(int32(len(review)), min(sentence.End, around.Start+2*quoteBytes)+longestSecret)
	shift := func(s text.Span) text.Span {
		return text.Span{Start: min(max(s.Start, from), to) - from, End: min(max(s.End, from), to) - from}
	}
	for i := range marks {
		marks[i].Span = shift(marks[i].Span)
	}
	return &excerpt{text: strings.Clone(review[from:to]), sentence: shift(sentence), marks: marks}
}

// sign notes which review the excerpt is from, as far as the report says so.
func (e *excerpt) sign(r *Review, census *Census) {
	e.source.Item = strings.Clone(census.ItemName(r.ItemID))
	if r.Rating != nil {
		e.source.Rating = *r.Rating
	}
	if !r.Time.IsZero() {
		e.source.Month = monthName(monthOf(r.Time))
	}
}

func (e *excerpt) quote() Quote {
	quote := e.source
	quote.Parts = NewQuote(e.text, e.sentence, e.marks...).Parts
	return quote
}
