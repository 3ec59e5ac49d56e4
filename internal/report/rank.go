package report

import (
	"cmp"
	"slices"
)

const headlines = 5 // aspects in a list of the most praised or criticised

// Rank fills in Praised and Criticised. A side's mentions are weighted by their share of both sides',
// so that an aspect does not head the complaints just because everyone talks about it.
func (s *Scope) Rank() {
	weight := func(side, other Side) float64 {
		n := float64(side.Mentions)
		return n * n / max(1, n+float64(other.Mentions))
	}
	s.Criticised = s.top(func(a Aspect) float64 { return weight(a.Complaint, a.Praise) })
	s.Praised = s.top(func(a Aspect) float64 { return weight(a.Praise, a.Complaint) })
}

// top returns the names of the aspects with the highest positive weights.
func (s *Scope) top(weight func(Aspect) float64) []string {
	ranked := slices.DeleteFunc(slices.Clone(s.Aspects), func(a Aspect) bool { return a.Name == ItemItself || weight(a) <= 0 })
	slices.SortStableFunc(ranked, func(a, b Aspect) int { return cmp.Compare(weight(b), weight(a)) })
	var names []string
	for _, a := range ranked[:min(len(ranked), headlines)] {
		names = append(names, a.Name)
	}
	return names
}

// aspect returns the scope's aspect of that name, or an empty one.
func (s *Scope) aspect(name string) Aspect {
	if i := slices.IndexFunc(s.Aspects, func(a Aspect) bool { return a.Name == name }); i >= 0 {
		return s.Aspects[i]
	}
	return Aspect{}
}
