package report

import (
	"cmp"
	"maps"
	"slices"

	"aspectmill/internal/personal"
)

// Data returns what the details of the whole corpus give. The caller adds the other parts.
func (o *Outline) Data(t *Details) Data {
	people := t.withoutPeople()
	d := Data{Input: Input{Items: o.comparison.Count}, Corpus: o.scope(t, 0)}
	for i, change := range o.changes {
		if !people[change.Aspect] {
			d.Changes = append(d.Changes, t.Changes[i].complete(change.Change))
		}
	}
	for month := range o.months {
		d.Months = append(d.Months, monthName(o.firstMonth+month))
	}
	for i := range d.Corpus.Aspects {
		a := &d.Corpus.Aspects[i]
		a.Variants = slices.DeleteFunc(slices.Clone(firstOf(o.aspects[a.Name].Variants, 6)), personal.In)
	}
	for _, f := range o.facets {
		facet := Facet{Column: f.name, Others: f.others}
		for _, number := range slices.Sorted(maps.Values(f.scopes)) {
			facet.Values = append(facet.Values, o.scope(t, number))
		}
		d.Facets = append(d.Facets, facet)
	}
	for _, item := range o.comparison.Top {
		item.Aspects = slices.DeleteFunc(slices.Clone(item.Aspects), func(a ItemAspect) bool { return people[a.Name] })
		d.Items = append(d.Items, o.item(item, t.Items[item.ID], &d.Corpus))
	}
	return d
}

// scope returns the corpus, or the reviews with one value of a facet.
func (o *Outline) scope(t *Details, number int) Scope {
	counts, d := t.Scopes[number], roomOf(number)
	scope := Scope{Name: o.scopes[number], Reviews: counts.Reviews, Rating: counts.Stars.mean(), Monthly: counts.Monthly}
	for name, a := range counts.Aspects {
		scope.Aspects = append(scope.Aspects, Aspect{
			Name: name, Mentions: a.Mentions, Impact: o.aspects[name].Impact,
			Praise: a.Praise.counts(), Complaint: a.Complaint.counts(),
		})
	}
	slices.SortFunc(scope.Aspects, func(a, b Aspect) int { return cmp.Or(b.Mentions-a.Mentions, cmp.Compare(a.Name, b.Name)) })
	scope.rankByVolume()
	scope.keepAspects(d.aspects)
	for i := range scope.Aspects {
		a := &scope.Aspects[i]
		items := o.comparison.Extremes[number][a.Name]
		counts.Aspects[a.Name].Praise.describe(&a.Praise, d, items.Best)
		counts.Aspects[a.Name].Complaint.describe(&a.Complaint, d, items.Worst)
	}
	return scope
}

func (s *sideCounts) counts() Side {
	return Side{Mentions: s.Mentions, Reviews: s.Reviews, Monthly: s.Monthly}
}

func (s *sideCounts) describe(side *Side, d room, items shortlist[ItemScore]) {
	side.Opinions, side.Items = showable(commonest(s.Opinions.Opinions, 2*d.opinions), d.opinions), items.values()
	for _, e := range s.Quotes.values() {
		side.Quotes = append(side.Quotes, e.quote())
	}
}

// item returns an item, with a quote for each strength and weakness.
func (o *Outline) item(item Item, leanings countsByAspect, corpus *Scope) Scope {
	scope := Scope{ID: item.ID, Name: itemName(item.Name, item.ID), Reviews: item.Reviews, Rating: item.Stars.mean()}
	for _, category := range item.Categories {
		category.Name = personal.Mask(category.Name)
		scope.Categories = append(scope.Categories, category)
	}
	for _, f := range o.facets {
		scope.Facets = append(scope.Facets, facetName(item.Kept[f.column]))
	}
	for _, a := range item.Aspects {
		aspect := Aspect{Name: a.Name, Mentions: a.Mentions, Praise: Side{Mentions: a.Positive}, Complaint: Side{Mentions: a.Negative}}
		if counts := leanings[a.Name]; counts != nil {
			aspect.Praise, aspect.Complaint = counts.Praise.counts(), counts.Complaint.counts()
		}
		scope.Aspects = append(scope.Aspects, aspect)
	}
	scope.rankAgainst(corpus)
	scope.keepAspects(itemRoom.aspects)
	for i := range scope.Aspects {
		switch a := &scope.Aspects[i]; {
		case slices.Contains(scope.Praised, a.Name):
			a.Praise.Quotes = leanings[a.Name].Praise.words()
		case slices.Contains(scope.Criticised, a.Name):
			a.Complaint.Quotes = leanings[a.Name].Complaint.words()
		}
	}
	return scope
}

// words returns the quotes without saying where they are from.
func (s *sideCounts) words() (quotes []Quote) {
	for _, e := range s.Quotes.values() {
		quotes = append(quotes, Quote{Parts: e.quote().Parts})
	}
	return quotes
}

// keepAspects leaves a ranked scope its n most mentioned aspects, and those that head its lists.
func (s *Scope) keepAspects(n int) {
	heads := slices.Concat(s.Praised, s.Criticised, s.Costliest)
	n = min(n, len(s.Aspects))
	rest := slices.DeleteFunc(s.Aspects[n:], func(a Aspect) bool { return !slices.Contains(heads, a.Name) })
	s.Aspects = s.Aspects[:n+len(rest)]
}
