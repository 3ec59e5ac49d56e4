package report

import (
	"math"
	"slices"

	"aspectmill/internal/aspe"
)

// How many aspects head a scope's lists.
const (
	headlines = 5
	standouts = 3 // for an item
)

// rankByVolume finds the most praised, criticised and costly aspects. A side's reviews are weighted by their
// share of both sides', so that an aspect does not head the complaints just because all talk of it.
func (s *Scope) rankByVolume() {
	weight := func(side, other Side) float64 {
		n := float64(side.Reviews)
		return n * n / max(1, n+float64(other.Reviews))
	}
	s.Praised = top(s.Aspects, headlines, nameOf, func(a Aspect) float64 { return weight(a.Praise, a.Complaint) })
	s.Criticised = top(s.Aspects, headlines, nameOf, func(a Aspect) float64 { return weight(a.Complaint, a.Praise) })
	s.Costliest = top(s.Aspects, headlines, nameOf, func(a Aspect) float64 {
		if a.Impact == nil || a.Impact.Low <= 0 {
			return 0
		}
		return a.Impact.Stars * float64(a.Complaint.Reviews)
	})
	// Once chosen, they are listed by the figure that the reader sees.
	slices.SortStableFunc(s.Praised, func(a, b string) int { return s.aspect(b).Praise.Reviews - s.aspect(a).Praise.Reviews })
	slices.SortStableFunc(s.Criticised, func(a, b string) int { return s.aspect(b).Complaint.Reviews - s.aspect(a).Complaint.Reviews })
}

// rankAgainst finds an item's strengths and weaknesses.
func (s *Scope) rankAgainst(corpus *Scope) {
	s.Praised = top(s.Aspects, standouts, nameOf, func(a Aspect) float64 {
		all := corpus.aspect(a.Name)
		return lead(a.Praise.Reviews, a.Complaint.Reviews, all.Praise.Reviews, all.Complaint.Reviews)
	})
	s.Criticised = top(s.Aspects, standouts, nameOf, func(a Aspect) float64 {
		all := corpus.aspect(a.Name)
		return lead(a.Complaint.Reviews, a.Praise.Reviews, all.Complaint.Reviews, all.Praise.Reviews)
	})
}

// lead is how much further an item leans to one side than the other items do, in standard errors beyond the first.
func lead(side, other, allSide, allOther int) float64 {
	const few = 2 // one voice alone makes neither a strength nor a weakness
	if side < few {
		return 0
	}
	restSide, restOther := max(0, allSide-side), max(0, allOther-other)
	usual, n := float64(restSide+1)/float64(restSide+restOther+2), float64(side+other)
	return (float64(side)-n*usual)/math.Sqrt(n*usual*(1-usual)) - 1
}

// top returns the names of the n aspects with the highest positive weights.
func top[A any](aspects []A, n int, name func(A) string, weight func(A) float64) []string {
	var best shortlist[string]
	for i, a := range aspects {
		if w := weight(a); w > 0 && name(a) != aspe.ItemTok {
			best.offer(n, rank{w, uint64(i)}, name(a), func() string { return name(a) })
		}
	}
	return best.values()
}

func nameOf(a Aspect) string { return a.Name }

// aspect returns the scope's aspect of that name, or an empty one.
func (s *Scope) aspect(name string) Aspect {
	for i := range s.Aspects {
		if s.Aspects[i].Name == name {
			return s.Aspects[i]
		}
	}
	return Aspect{}
}
