package report

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"

	"aspectmill/internal/aspe"
)

// mention is a pair on its way into the scopes that its review belongs to.
type mention struct {
	*Pair
	rank
	counted aspe.Mention
	review  *Review

	personalAspect, personalOpinion bool // those words are part of a personal detail

	cut      *excerpt // made for the first scope that wants it
	quotable bool
}

// newMention ranks a pair as a quote. opinions are all those on its aspect.
func newMention(r *Review, index int, opinions aspe.Counter) mention {
	const telling = 60 // bytes; a shorter sentence seldom says more than the pair does
	p := &r.Pairs[index]
	sentence, counted := p.Within.In(p.Source), p.Mention()
	score := float64(p.Quotability(sentence)) * min(1, float64(len(sentence))/telling)
	// A quote stands for many reviews, so a usual opinion beats a shrill one.
	score *= math.Cbrt(float64(1 + opinions[counted.Label]))
	// Praise in a one-star review is often irony, or about a rival: a poor example either way.
	if r.Rating != nil {
		apart := 5 - *r.Rating
		if p.Polarity == aspe.Negative {
			apart = *r.Rating - 1
		}
		score *= 1 - apart*apart/32
	}
	if sharesSentence(r.Pairs, index) {
		score *= 0.5
	}
	return mention{
		Pair: p, rank: rank{score, tieBreak(r.ID, index)}, counted: counted, review: r,
		personalAspect: inDetail(p.Source, p.AspectSpan), personalOpinion: inDetail(p.Source, p.OpinionSpan),
	}
}

// sharesSentence reports whether a pair's neighbour is on another aspect, or takes the other side,
// in the same sentence.
func sharesSentence(pairs []Pair, index int) bool {
	p := &pairs[index]
	return slices.ContainsFunc(pairs[max(0, index-1):min(len(pairs), index+2)], func(other Pair) bool {
		return other.Within == p.Within && (other.Name != p.Name || other.Polarity != p.Polarity)
	})
}

// tieBreak is a number that depends on nothing but what it names.
func tieBreak(id string, index int) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(binary.AppendUvarint([]byte(id), uint64(index))) // it never fails
	return hash.Sum64()
}

// offerTo offers the mention as a quote, unless its sentence is personal.
func (m *mention) offerTo(quotes *shortlist[*excerpt], size int, kind string) {
	if !quotes.wants(size, m.rank, kind) {
		return
	}
	if m.cut == nil {
		m.cut = newExcerpt(m.review, m.Source, m.Within, Mark{Span: m.AspectSpan, Role: AspectRole}, Mark{Span: m.OpinionSpan, Role: OpinionRole})
		m.quotable = m.cut.quotable(m.review.UserID)
	}
	if m.quotable {
		quotes.offer(size, m.rank, kind, func() *excerpt { return m.cut })
	}
}
