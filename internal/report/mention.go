package report

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"aspectmill/internal/aspe"
)

// mention is a pair on its way into the scopes that its review belongs to.
type mention struct {
	*Pair
	rank
	counted aspe.Mention
	review  *Review
	signed  bool     // its sentence may not be quoted
	cut     *excerpt // made for the first scope that wants it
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
	return mention{Pair: p, rank: rank{score, tieBreak(r.ID, index)}, counted: counted, review: r, signed: signed(sentence, r.UserID)}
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

// Unsigned returns a sentence that must be quoted, with a label in place of its writer's id.
func Unsigned(sentence, userID string) string {
	if signed(sentence, userID) {
		return strings.ReplaceAll(sentence, userID, "[name]")
	}
	return sentence
}

// tieBreak is a number that depends on nothing but what it names.
func tieBreak(id string, index int) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(binary.AppendUvarint([]byte(id), uint64(index))) // it never fails
	return hash.Sum64()
}

func (m *mention) excerpt() *excerpt {
	if m.cut == nil {
		m.cut = newExcerpt(m.review, m.Source, m.Within, Mark{Span: m.AspectSpan, Role: AspectRole}, Mark{Span: m.OpinionSpan, Role: OpinionRole})
	}
	return m.cut
}
