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
	review *Review
	cut    *excerpt // made for the first scope that wants it
}

// newMention ranks a pair as a quote. opinions are all those on its aspect.
func newMention(r *Review, index int, opinions aspe.Counter) mention {
	const telling = 60 // bytes; a shorter sentence seldom says more than the pair does
	p := &r.Pairs[index]
	score := float64(p.Quotability) * min(1, float64(len(p.Sentence))/telling)
	// A quote stands for many reviews, so a usual opinion beats a shrill one.
	score *= math.Cbrt(float64(1 + opinions[p.Label]))
	// Praise in a one-star review is often irony, or about a rival: a poor example either way.
	if r.Rating != nil {
		apart := 5 - *r.Rating
		if p.Polarity() == aspe.Negative {
			apart = *r.Rating - 1
		}
		score *= 1 - apart*apart/32
	}
	if sharesSentence(r.Pairs, index) {
		score *= 0.5
	}
	return mention{Pair: p, rank: rank{score, tieBreak(r.ID, index)}, review: r}
}

// sharesSentence reports whether a pair's neighbour is on another aspect, or takes the other side,
// in the same sentence.
func sharesSentence(pairs []Pair, index int) bool {
	p := &pairs[index]
	return slices.ContainsFunc(pairs[max(0, index-1):min(len(pairs), index+2)], func(other Pair) bool {
		return other.Place == p.Place && (other.Name != p.Name || other.Polarity() != p.Polarity())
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
	if m.Sentence == "" {
		return
	}
	quotes.offer(size, m.rank, kind, func() *excerpt {
		if m.cut == nil {
			m.cut = newExcerpt(m.review, m.Sentence, Mark{Span: m.AspectSpan, Role: AspectRole}, Mark{Span: m.OpinionSpan, Role: OpinionRole})
		}
		return m.cut
	})
}
