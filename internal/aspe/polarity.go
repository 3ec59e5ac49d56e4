package aspe

import "aspectmill/internal/lexicon"

// Polarity is the meaning of a pair after negation.
type Polarity string

// The polarities.
const (
	Positive Polarity = "positive"
	Negative Polarity = "negative"
	Neutral  Polarity = "neutral"
)

// grade returns the grade of a word of which only the polarity is known.
func (p Polarity) grade() lexicon.Grade {
	switch p {
	case Positive:
		return lexicon.Plain
	case Negative:
		return -lexicon.Plain
	default:
		return 0
	}
}

func polarityOf[N float32 | float64 | int64](value N) Polarity {
	switch {
	case value > 0:
		return Positive
	case value < 0:
		return Negative
	default:
		return Neutral
	}
}

// strength applies the candidate's degree and negation to its term's grade. It lies in [-1, 1].
func (c Candidate) strength(grade lexicon.Grade) float32 {
	s := float32(grade) / float32(lexicon.Highest)
	switch c.Degree {
	case Wished:
		return -0.4
	case Excessive:
		s = -0.5
	case Stressed:
		s = max(-1, min(1, 1.3*s))
	case Softened:
		s *= 0.6
	case Unmarked:
	}
	// Negation does not mirror: "not great" is mild, and "not awful" is faint praise.
	switch {
	case !c.Negated:
		return s
	case s > 0.6:
		return -0.3
	case s >= 0:
		return -0.5
	default:
		return 0.25
	}
}

// label is the opinion in a few words that can stand alone in a list.
func (c Candidate) label() string {
	label := c.Term
	switch c.Degree {
	case Wished:
		return "could be " + label
	case Excessive:
		label = "too " + label
	case Unmarked, Softened, Stressed:
	}
	switch {
	case c.Negated && c.Rule == Nominal:
		return "no " + label
	case c.Negated:
		return "not " + label
	}
	return label
}
