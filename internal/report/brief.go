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

// detail is how much a kind of scope keeps. Together they bound the report's size.
type detail struct {
	aspects                 int // for the scope
	opinions, quotes, items int // for each side of an aspect
}

var (
	corpusDetail = detail{aspects: maxAspects + maxComplaints, opinions: 8, quotes: 4, items: 5}
	facetDetail  = detail{aspects: 20, opinions: 5, quotes: 2, items: 3}
	itemDetail   = detail{aspects: 8, quotes: 1}
)

// detailOf takes the number of one of a Brief's scopes.
func detailOf(scope int) detail {
	if scope == 0 {
		return corpusDetail
	}
	return facetDetail
}

// Listed is a row of the aspects table.
type Listed struct {
	Name                         string
	Variants                     []string
	Mentions, Positive, Negative int
	Impact                       *Impact
	Opinions                     aspe.Counter
}

// Brief says what the report has room for, so that those who make its pieces keep nothing else.
type Brief struct {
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

// NewBrief chooses the aspects, the months and the values of the kept columns.
func NewBrief(columns []string, census Census, aspects []Listed) *Brief {
	b := &Brief{aspects: chooseAspects(aspects), scopes: []string{"all reviews"}, leanings: map[string][]string{}}
	b.firstMonth, b.months = census.monthRange()
	for column, counted := range census.Columns {
		f := facet{name: columns[column], column: column, scopes: map[string]int{}}
		for _, value := range commonest(counted.Reviews, max(2, maxFacetValues/len(columns))) {
			f.scopes[value.Name] = len(b.scopes)
			b.scopes = append(b.scopes, facetName(value.Name))
		}
		if f.others = len(counted.Reviews) > len(f.scopes); len(f.scopes) > 0 {
			b.facets = append(b.facets, f)
		}
	}
	return b
}

// SetItems tells the brief which items won a place. Call it before NewTally.
func (b *Brief) SetItems(all Comparison) {
	b.comparison = all
	for _, item := range all.Top {
		b.leanings[item.ID] = item.Leanings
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
func (b *Brief) scopesOf(kept []string) []int {
	scopes := []int{0}
	for _, f := range b.facets {
		if scope, ok := f.scopes[kept[f.column]]; ok {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}
