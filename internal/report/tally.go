package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"aspectmill/internal/aspe"
)

// detail is how much a kind of scope keeps. Together they bound the report's size.
type detail struct {
	aspects                 int // for the scope
	opinions, quotes, items int // for each side of an aspect
	trend                   bool
}

var (
	corpusDetail = detail{aspects: math.MaxInt, opinions: 8, quotes: 4, items: 5, trend: true}
	facetDetail  = detail{aspects: 20, opinions: 5, quotes: 2, items: 3, trend: true}
	itemDetail   = detail{aspects: 8, quotes: 1}
)

// scopeTally is a Scope in the making.
type scopeTally struct {
	detail
	id, name   string
	reviews    int
	rated      int
	stars      int64 // in thousandths, so that the sum does not depend on the order
	monthly    []int
	aspects    map[string]*aspectTally
	categories []ItemCategory
}

type aspectTally struct {
	mentions          int
	praise, complaint sideTally
}

type sideTally struct {
	mentions, reviews int
	last              int // the scope's count of reviews when this side last had a mention
	monthly           []int
	opinions          aspe.Tally
	quotes            shortlist[*excerpt]
	items             shortlist[ItemScore]
}

func newScopeTally(d detail, id, name string, months int) *scopeTally {
	s := &scopeTally{detail: d, id: id, name: name, aspects: map[string]*aspectTally{}}
	if d.trend {
		s.monthly = make([]int, months)
	}
	return s
}

// add counts a review, whose most quotable mentions come first. month is its place on the axis,
// or negative if it has none.
func (s *scopeTally) add(r *Review, month int, mentions []mention) {
	s.reviews++
	if r.Rating != nil {
		s.rated++
		s.stars += int64(math.Round(*r.Rating * 1000))
	}
	if !s.trend {
		month = -1
	} else if month >= 0 {
		s.monthly[month]++
	}
	for i := range mentions {
		m := &mentions[i]
		a := s.aspects[m.Name]
		if a == nil {
			a = &aspectTally{}
			s.aspects[strings.Clone(m.Name)] = a
		}
		a.mentions++
		switch m.Polarity {
		case aspe.Positive:
			s.addTo(&a.praise, month, m)
		case aspe.Negative:
			s.addTo(&a.complaint, month, m)
		case aspe.Neutral:
		}
	}
}

func (s *scopeTally) addTo(side *sideTally, month int, m *mention) {
	side.mentions++
	if s.opinions > 0 {
		side.opinions.Add(m.Pair.Pair)
	}
	if side.last == s.reviews {
		return
	}
	if !m.signed {
		side.quotes.offer(s.quotes, m.rank, m.Term, m.excerpt) // one for each opinion word, for variety
	}
	side.last = s.reviews
	side.reviews++
	if month >= 0 {
		if side.monthly == nil {
			side.monthly = make([]int, len(s.monthly))
		}
		side.monthly[month]++
	}
}

// scope returns the counts of every aspect. fill adds the rest, once the aspects are chosen.
func (s *scopeTally) scope() Scope {
	scope := Scope{ID: s.id, Name: s.name, Reviews: s.reviews, Monthly: s.monthly, Categories: s.categories}
	if s.rated > 0 {
		scope.Rating = math.Round(float64(s.stars)/float64(s.rated)) / 1000
	}
	for name, a := range s.aspects {
		scope.Aspects = append(scope.Aspects, Aspect{
			Name: name, Mentions: a.mentions,
			Praise:    Side{Mentions: a.praise.mentions, Reviews: a.praise.reviews},
			Complaint: Side{Mentions: a.complaint.mentions, Reviews: a.complaint.reviews},
		})
	}
	slices.SortFunc(scope.Aspects, func(a, b Aspect) int { return cmp.Or(b.Mentions-a.Mentions, cmp.Compare(a.Name, b.Name)) })
	return scope
}

// fill keeps a ranked scope's most mentioned and headline aspects, and gives them their particulars.
func (s *scopeTally) fill(scope *Scope) {
	var kept []Aspect
	for i, a := range scope.Aspects {
		praised, criticised := slices.Contains(scope.Praised, a.Name), slices.Contains(scope.Criticised, a.Name)
		if i >= s.detail.aspects && !praised && !criticised {
			continue
		}
		if praised || s.trend { // an item shows quotes only for its strengths and weaknesses
			s.fillSide(&a.Praise, &s.aspects[a.Name].praise)
		}
		if criticised || s.trend {
			s.fillSide(&a.Complaint, &s.aspects[a.Name].complaint)
		}
		kept = append(kept, a)
	}
	scope.Aspects = kept
}

func (s *scopeTally) fillSide(side *Side, tally *sideTally) {
	side.Monthly = tally.monthly
	side.Items = tally.items.values()
	side.Opinions = maskCounts(commonest(tally.opinions.Opinions, s.opinions))
	for _, e := range tally.quotes.values() {
		quote := e.quote()
		if !s.trend {
			quote = Quote{Parts: quote.Parts}
		}
		side.Quotes = append(side.Quotes, quote)
	}
}

func maskCounts(counts []Count) []Count {
	for i := range counts {
		counts[i].Name = abbreviate(Mask(counts[i].Name))
	}
	return counts
}
