package aspe

import (
	"math"
	"unicode/utf8"
)

// Tally sums the pairs on one aspect, for an item, a user or the corpus. The zero value is empty.
// It holds only integers, so tallies merge in any order.
type Tally struct {
	Mentions, Positive, Negative, Neutral int64
	Strength                              int64   // the sum of the pairs' strengths, in hundredths
	Opinions                              Counter // by label: "sturdy", "too small", "not accurate"
}

// Mention is as much of a pair as a tally needs.
type Mention struct {
	Name, Label string
	Strength    float32
}

// Mention returns the pair's aspect, its opinion in a few words, and its strength.
func (p Pair) Mention() Mention { return Mention{p.Name, p.label(), p.Strength} }

// Polarity is the sign of the strength.
func (m Mention) Polarity() Polarity { return polarityOf(m.Strength) }

func (m Mention) hundredths() int64 { return int64(math.Round(100 * float64(m.Strength))) }

// Add counts one pair.
func (t *Tally) Add(m Mention) {
	t.Mentions++
	switch m.Polarity() {
	case Positive:
		t.Positive++
	case Negative:
		t.Negative++
	case Neutral:
		t.Neutral++
	}
	t.Strength += m.hundredths()
	t.Opinions.add(m.Label, 1)
}

// Merge adds the other tally, which it leaves unchanged and unshared.
func (t *Tally) Merge(other Tally) {
	t.Mentions += other.Mentions
	t.Positive += other.Positive
	t.Negative += other.Negative
	t.Neutral += other.Neutral
	t.Strength += other.Strength
	t.Opinions.merge(other.Opinions)
}

// TopOpinions returns up to n opinions, commonest first.
func (t Tally) TopOpinions(n int) []string {
	ranked := t.Opinions.ranked()
	return ranked[:min(n, len(ranked))]
}

// Quotability ranks pairs as examples, given the pair's sentence: higher is better.
// A good example is surely a pair, is strongly felt, and can be read at a glance.
func (p Pair) Quotability(sentence string) float32 {
	const shortest, longest = 30, 120 // in characters
	length := float32(max(1, utf8.RuneCountInString(sentence)))
	strength := max(p.Strength, -p.Strength)
	return p.Confidence * (1 + strength) * min(1, length/shortest, longest/length)
}
