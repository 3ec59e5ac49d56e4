package report

import (
	"cmp"
	"slices"

	"aspectmill/internal/aspe"
	"aspectmill/internal/personal"
)

// How much of a corpus the report has room for.
const (
	maxAspects     = 100 // the most mentioned
	maxComplaints  = 25  // and the most complained of
	maxItems       = 1000
	maxFacetValues = 30 // over all facets
	maxMonths      = 240
)

// room is how much a kind of scope keeps. Together they bound the report's size.
type room struct {
	aspects                 int // for the scope
	opinions, quotes, items int // for each side of an aspect
}

var (
	corpusRoom = room{aspects: maxAspects + maxComplaints, opinions: 8, quotes: 4, items: 5}
	facetRoom  = room{aspects: 20, opinions: 5, quotes: 2, items: 3}
	itemRoom   = room{aspects: 8, quotes: 1}
)

// roomOf takes the number of one of an Outline's scopes.
func roomOf(scope int) room {
	if scope == 0 {
		return corpusRoom
	}
	return facetRoom
}

// Listed is a row of the aspects table.
type Listed struct {
	Name                         string
	Variants                     []string
	Mentions, Positive, Negative int
	Impact                       *Impact
	Opinions                     aspe.Counter
}

// Outline says what the report has room for, so that those who make its pieces keep nothing else.
type Outline struct {
	aspects            map[string]Listed
	firstMonth, months int
	scopes             []string // their names: the corpus, then the values of each facet
	facets             []facet
	changes            []watched
	comparison         Comparison
	leanings           map[string][]string // by item
}

type facet struct {
	name   string
	column int
	scopes map[string]int // by value
	others bool
}

// NewOutline chooses the aspects, the months and the values of the kept columns.
func NewOutline(columns []string, overview Overview, aspects []Listed) *Outline {
	o := &Outline{aspects: chooseAspects(aspects), scopes: []string{"all reviews"}, leanings: map[string][]string{}}
	o.firstMonth, o.months = overview.monthRange()
	for column, counted := range overview.Columns {
		f := facet{name: columns[column], column: column, scopes: map[string]int{}}
		for _, value := range commonest(counted.Reviews, max(2, maxFacetValues/len(columns))) {
			f.scopes[value.Name] = len(o.scopes)
			o.scopes = append(o.scopes, facetName(value.Name))
		}
		if f.others = len(counted.Reviews) > len(f.scopes); len(f.scopes) > 0 {
			o.facets = append(o.facets, f)
		}
	}
	return o
}

// SetItems tells the outline which items won a place. Call it before NewDetails.
func (o *Outline) SetItems(all Comparison) {
	o.comparison = all
	for _, item := range all.Top {
		o.leanings[item.ID] = item.Leanings
	}
}

func facetName(value string) string { return abbreviate(personal.MaskContacts(value)) }

func chooseAspects(aspects []Listed) map[string]Listed {
	aspects = slices.DeleteFunc(slices.Clone(aspects), func(a Listed) bool { return personal.In(a.Name) })
	chosen := map[string]Listed{}
	take := func(n int, count func(Listed) int) {
		slices.SortFunc(aspects, func(a, b Listed) int { return cmp.Or(count(b)-count(a), cmp.Compare(a.Name, b.Name)) })
		for _, a := range firstOf(aspects, n) {
			chosen[a.Name] = a
		}
	}
	take(maxAspects, func(a Listed) int { return a.Mentions })
	take(maxComplaints, func(a Listed) int { return a.Negative })
	return chosen
}

// scopesOf returns the corpus, and the scope of each kept value that has one.
func (o *Outline) scopesOf(kept []string) []int {
	scopes := []int{0}
	for _, f := range o.facets {
		if scope, ok := f.scopes[kept[f.column]]; ok {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}
