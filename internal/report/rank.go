package report

import (
	"cmp"
	"math"
	"slices"

	"aspectmill/internal/aspe"
)

// How many aspects head a scope's lists.
const (
	headlines = 5
	standouts = 3 // for an item
)

// rankByVolume finds the most praised and criticised aspects. A side's reviews are weighted by their
// share of both sides', so that an aspect does not head the complaints just because all talk of it.
func (s *Scope) rankByVolume() {
	weight := func(side, other Side) float64 {
		n := float64(side.Reviews)
		return n * n / max(1, n+float64(other.Reviews))
	}
	s.Praised = s.top(headlines, func(a Aspect) float64 { return weight(a.Praise, a.Complaint) })
	s.Criticised = s.top(headlines, func(a Aspect) float64 { return weight(a.Complaint, a.Praise) })
	// Once chosen, they are listed by the figure that the reader sees.
	slices.SortStableFunc(s.Praised, func(a, b string) int { return s.aspect(b).Praise.Reviews - s.aspect(a).Praise.Reviews })
	slices.SortStableFunc(s.Criticised, func(a, b string) int { return s.aspect(b).Complaint.Reviews - s.aspect(a).Complaint.Reviews })
}

// rankAgainst finds an item's strengths and weaknesses: the aspects on which its reviews lean further
// to one side than those of the other items do, by at least one standard error.
func (s *Scope) rankAgainst(corpus *Scope) {
	const few = 2 // reviews; one alone makes neither a strength nor a weakness
	lead := func(side, other, allSide, allOther Side) float64 {
		if side.Reviews < few {
			return 0
		}
		restSide, restOther := max(0, allSide.Reviews-side.Reviews), max(0, allOther.Reviews-other.Reviews)
		usual := float64(restSide+1) / float64(restSide+restOther+2)
		n := float64(side.Reviews + other.Reviews)
		return (float64(side.Reviews)-n*usual)/math.Sqrt(n*usual*(1-usual)) - 1
	}
	s.Praised = s.top(standouts, func(a Aspect) float64 {
		all := corpus.aspect(a.Name)
		return lead(a.Praise, a.Complaint, all.Praise, all.Complaint)
	})
	s.Criticised = s.top(standouts, func(a Aspect) float64 {
		all := corpus.aspect(a.Name)
		return lead(a.Complaint, a.Praise, all.Complaint, all.Praise)
	})
}

// top returns the names of the n aspects with the highest positive weights.
func (s *Scope) top(n int, weight func(Aspect) float64) []string {
	weights := map[string]float64{}
	var names []string
	for _, a := range s.Aspects {
		if weights[a.Name] = weight(a); weights[a.Name] > 0 && a.Name != aspe.ItemTok {
			names = append(names, a.Name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	return firstOf(names, n)
}

// aspect returns the scope's aspect of that name, or an empty one.
func (s *Scope) aspect(name string) Aspect {
	for i := range s.Aspects {
		if s.Aspects[i].Name == name {
			return s.Aspects[i]
		}
	}
	return Aspect{}
}
