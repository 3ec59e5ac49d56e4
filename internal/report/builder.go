package report

import (
	"cmp"
	"slices"
)

// How much of a corpus the report has room for.
const (
	maxAspects     = 100 // the most mentioned
	maxComplaints  = 25  // and the most complained of
	maxItems       = 1000
	maxFacetValues = 30 // over all facets
	maxMonths      = 240
)

// Listed is a row of the aspects table.
type Listed struct {
	Name               string
	Variants           []string
	Mentions, Negative int
	Impact             *Impact
}

// Builder sums reviews into Data. Their order never changes the result, and it holds no more of
// their text than it will quote.
type Builder struct {
	census             *Census
	listed             map[string]Listed
	firstMonth, months int

	corpus     *scopeTally
	facets     []facetTally
	items      map[string]*scopeTally
	ranked     []*scopeTally // the items, the most reviewed first
	categories []Category
	examples   map[string]*shortlist[*excerpt] // by category
	changes    []watched
	pairs      map[uint64]int32 // occurrences, by a hash of aspect and opinion
	scratch    []mention
}

type facetTally struct {
	column int
	values map[string]*scopeTally
	ranked []*scopeTally
}

// NewBuilder starts the second pass over the reviews that a census has counted.
func NewBuilder(census *Census, aspects []Listed) *Builder {
	b := &Builder{
		census: census, listed: chooseAspects(aspects),
		items: map[string]*scopeTally{}, examples: map[string]*shortlist[*excerpt]{}, pairs: map[uint64]int32{},
	}
	b.firstMonth, b.months = census.monthRange()
	b.corpus = newScopeTally(corpusDetail, "", "all reviews", b.months)

	reviews := map[string]int{}
	for id, item := range census.items {
		reviews[id] = item.reviews
	}
	for _, item := range commonest(reviews, maxItems) {
		b.items[item.Name] = newScopeTally(itemDetail, item.Name, census.ItemName(item.Name), 0)
		b.ranked = append(b.ranked, b.items[item.Name])
	}
	for column, counts := range census.values {
		facet := facetTally{column: column, values: map[string]*scopeTally{}}
		for _, value := range commonest(counts, max(2, maxFacetValues/len(census.values))) {
			facet.values[value.Name] = newScopeTally(facetDetail, "", facetName(value.Name), b.months)
			facet.ranked = append(facet.ranked, facet.values[value.Name])
		}
		if len(facet.ranked) > 0 {
			b.facets = append(b.facets, facet)
		}
	}
	return b
}

func facetName(value string) string { return abbreviate(Mask(value)) }

func chooseAspects(aspects []Listed) map[string]Listed {
	aspects = slices.DeleteFunc(slices.Clone(aspects), func(a Listed) bool { return Mask(a.Name) != a.Name })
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

// Add counts a review in every scope that it belongs to.
func (b *Builder) Add(r Review) {
	mentions := b.scratch[:0]
	for i, p := range r.Pairs {
		if _, ok := b.listed[p.Name]; ok {
			mentions = append(mentions, newMention(&r, i, b.census))
		}
		if !r.Copy {
			b.pairs[tieBreak(p.Name+"\x00"+p.Opinion, 0)]++
		}
	}
	slices.SortFunc(mentions, func(a, b mention) int { return a.compare(b.rank) })
	b.scratch = mentions
	b.illustrate(&r)
	month := -1
	if !r.Time.IsZero() {
		month = monthOf(r.Time) - b.firstMonth
	}
	if item := b.items[r.ItemID]; item != nil {
		item.add(&r, month, mentions)
	}
	if !r.Copy {
		b.offerSentences(&r)
		for _, scope := range b.totalsOf(r.Kept) {
			scope.add(&r, month, mentions)
		}
	}
}

// totalsOf returns the corpus, and the scope of each kept value that has one.
func (b *Builder) totalsOf(kept []string) []*scopeTally {
	scopes := []*scopeTally{b.corpus}
	for _, facet := range b.facets {
		if scope := facet.values[kept[facet.column]]; scope != nil {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// AddItemScore offers a row of item_aspects as one of an aspect's best or worst items.
// Call it after the last Add.
func (b *Builder) AddItemScore(aspect string, item ItemScore, score float64) {
	const few = 3 // mentions that take a side; fewer say little of an item
	counted := b.census.items[item.ID]
	if counted == nil || item.Positive+item.Negative < few {
		return
	}
	named := func() ItemScore {
		return ItemScore{ID: counted.id, Name: b.census.ItemName(item.ID), Positive: item.Positive, Negative: item.Negative}
	}
	for _, scope := range b.totalsOf(counted.kept) {
		a := scope.aspects[aspect]
		if a == nil {
			continue
		}
		// An item is on one list at most: the side on which it lies of the scope as a whole.
		if item.Positive*a.complaint.mentions >= item.Negative*a.praise.mentions && item.Positive > 0 {
			a.praise.items.offer(scope.items, rank{score, tieBreak(item.ID, 0)}, counted.id, named)
		} else {
			a.complaint.items.offer(scope.items, rank{-score, tieBreak(item.ID, 0)}, counted.id, named)
		}
	}
}

// Data returns what the reviews and their pairs give. The caller adds the other parts.
func (b *Builder) Data() Data {
	d := Data{Input: Input{Items: len(b.census.items)}, Corpus: b.total(b.corpus), Categories: b.categories, Zipf: zipf(b.pairs)}
	for _, w := range b.changes {
		d.Changes = append(d.Changes, w.Change)
	}
	for month := range b.months {
		d.Months = append(d.Months, monthName(b.firstMonth+month))
	}
	for i := range d.Corpus.Aspects {
		a := &d.Corpus.Aspects[i]
		a.Impact = b.listed[a.Name].Impact
		for _, variant := range firstOf(b.listed[a.Name].Variants, 6) {
			a.Variants = append(a.Variants, Mask(variant))
		}
	}
	for _, tally := range b.facets {
		facet := Facet{Column: b.census.columns[tally.column], Others: len(b.census.values[tally.column]) > len(tally.ranked)}
		for _, value := range tally.ranked {
			facet.Values = append(facet.Values, b.total(value))
		}
		d.Facets = append(d.Facets, facet)
	}
	for _, tally := range b.ranked {
		d.Items = append(d.Items, b.item(tally, &d.Corpus))
	}
	return d
}

func (b *Builder) total(tally *scopeTally) Scope {
	scope := tally.scope()
	scope.rankByVolume()
	tally.fill(&scope)
	return scope
}

func (b *Builder) item(tally *scopeTally, corpus *Scope) Scope {
	scope := tally.scope()
	// An aspect that only copies mention is not in the corpus, and has nothing to be compared with.
	scope.Aspects = slices.DeleteFunc(scope.Aspects, func(a Aspect) bool { return b.corpus.aspects[a.Name] == nil })
	scope.rankAgainst(corpus)
	tally.fill(&scope)
	for _, facet := range b.facets {
		scope.Facets = append(scope.Facets, facetName(b.census.items[tally.id].kept[facet.column]))
	}
	return scope
}
