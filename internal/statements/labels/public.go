package labels

import (
	"slices"

	"aspectmill/internal/nlp/language"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/testbed/gold"
)

// publicRow is a review with its kinds, or a sentence with its stated and implied opinions.
type publicRow struct {
	Text           string
	Kinds          *[]string
	Pairs, Implied []opinion
}

type opinion struct {
	Opinion  []int
	Polarity string
}

// ReadPublic loads a JSON Lines file of {text, kinds} or of {text, pairs, implied}, and labels what it can of the
// clauses that cut finds. It also returns every text.
func ReadPublic(path string, cut func(review string) []text.Span) (clauses []Clause, texts []string, err error) {
	err = gold.EachLine(path, func(row publicRow) (err error) {
		var more []Clause
		if row.Kinds != nil {
			more = row.byKinds(cut(row.Text))
		} else {
			more, err = row.bySides(cut(row.Text))
		}
		clauses, texts = append(clauses, more...), append(texts, row.Text)
		return err
	})
	return clauses, texts, err
}

// longestWhole is the most bytes that are taken as one clause, when a label does not say which clause it is for.
const longestWhole = 200

func (r publicRow) whole(kinds []string) []Clause {
	if len(r.Text) > longestWhole {
		return nil
	}
	return r.each([]text.Span{{End: int32(len(r.Text))}}, kinds)
}

func (r publicRow) each(spans []text.Span, kinds []string) (clauses []Clause) {
	for _, span := range spans {
		clauses = append(clauses, Clause{Review: r.Text, Span: span, Kinds: kinds})
	}
	return clauses
}

func (r publicRow) byKinds(spans []text.Span) []Clause {
	switch {
	case len(*r.Kinds) == 0:
		return r.each(spans, append([]string{"verdict-"}, otherKinds...))
	case !language.MayBeEnglish(r.Text):
		return r.byLongest(spans)
	case slices.Equal(*r.Kinds, []string{"problem"}):
		return r.whole(*r.Kinds)
	default: // these sets count a general dislike as a request
		return r.whole([]string{"problem", "request"})
	}
}

// byLongest gives a short review's kinds to its longest clause. Another language has no labelled clauses, so from
// whole reviews a model would learn that only a whole review of it can complain.
func (r publicRow) byLongest(spans []text.Span) []Clause {
	const mostClauses = 4
	if len(spans) == 0 || len(spans) > mostClauses {
		return nil
	}
	longest := slices.MaxFunc(spans, func(a, b text.Span) int { return int(a.End - a.Start - b.End + b.Start) })
	return r.each([]text.Span{longest}, *r.Kinds)
}

func (r publicRow) bySides(spans []text.Span) (clauses []Clause, err error) {
	says := func(polarity string) bool {
		return slices.ContainsFunc(slices.Concat(r.Pairs, r.Implied), func(o opinion) bool { return o.Polarity == polarity })
	}
	for _, span := range spans {
		var stated []string
		for _, pair := range r.Pairs {
			at, err := gold.ByteSpan(r.Text, pair.Opinion)
			if err != nil {
				return nil, err
			}
			if at.Overlaps(span) {
				stated = append(stated, pair.Polarity)
			}
		}
		switch only := []text.Span{span}; {
		case slices.Contains(stated, "negative"):
			clauses = append(clauses, r.each(only, negativeKinds)...)
		case slices.Contains(stated, "positive") && !slices.ContainsFunc(r.Implied, isNegative):
			clauses = append(clauses, r.each(only, positiveKinds)...)
		case !says("negative"):
			clauses = append(clauses, r.each(only, otherKinds)...)
		}
	}
	if slices.ContainsFunc(r.Implied, isNegative) && !slices.ContainsFunc(r.Pairs, isNegative) {
		clauses = append(clauses, r.whole(negativeKinds)...)
	}
	return clauses, nil
}

func isNegative(o opinion) bool { return o.Polarity == "negative" }
