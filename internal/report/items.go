package report

import (
	"cmp"
	"maps"
	"slices"
)

// Item is an item's reviews, counted, and then its rows of the published tables.
type Item struct {
	ID, Name   string
	Reviews    int
	Stars      stars
	Kept       []string // "" where its reviews differ
	Aspects    []ItemAspect
	Categories []ItemCategory
	Leanings   []string // the aspects that may prove its strengths and weaknesses
}

// ItemAspect is a row of item_aspects.
type ItemAspect struct {
	Name                         string
	Mentions, Positive, Negative int
}

// Items holds items by id.
type Items map[string]*Item

// Add counts a review for its item.
func (items Items) Add(r Review) {
	if r.ItemID != "" {
		item := Item{ID: r.ItemID, Name: r.ItemName, Reviews: 1, Kept: r.Kept}
		item.Stars.add(r.Rating)
		items.Merge(item)
	}
}

// Merge adds the count of more of an item's reviews.
func (items Items) Merge(more Item) {
	item := items[more.ID]
	if item == nil {
		item = &Item{ID: more.ID, Kept: slices.Clone(more.Kept)}
		items[more.ID] = item
	}
	item.Reviews += more.Reviews
	item.Stars.merge(more.Stars)
	if more.Name != "" && (item.Name == "" || more.Name < item.Name) { // the least, whatever the order
		item.Name = more.Name
	}
	for i, value := range more.Kept {
		if item.Kept[i] != value {
			item.Kept[i] = ""
		}
	}
}

// Comparison is the items that the report has room for. The zero value is empty.
type Comparison struct {
	Count    int                   // of all items
	Top      []Item                // the most reviewed, in that order
	Extremes []map[string]extremes // by scope, then aspect
}

type extremes struct{ Best, Worst shortlist[ItemScore] }

// Compare picks among items, each of which must be whole: with all its reviews and all its rows.
func (o *Outline) Compare(items Items) Comparison {
	c := Comparison{Count: len(items), Extremes: make([]map[string]extremes, len(o.scopes))}
	for scope := range c.Extremes {
		c.Extremes[scope] = map[string]extremes{}
	}
	ranked := slices.SortedFunc(maps.Values(items), func(a, b *Item) int { return mostReviewed(*a, *b) })
	for i, item := range ranked {
		for _, a := range item.Aspects {
			o.offerExtreme(&c, item, a)
		}
		if i < maxItems {
			c.Top = append(c.Top, o.trim(*item))
		}
	}
	return c
}

func mostReviewed(a, b Item) int { return cmp.Or(b.Reviews-a.Reviews, cmp.Compare(a.ID, b.ID)) }

// offerExtreme offers an item as one of an aspect's best or worst, by its share of praise beside the corpus's.
func (o *Outline) offerExtreme(c *Comparison, item *Item, a ItemAspect) {
	const few = 3 // mentions that take a side; fewer say little of an item
	all, shown := o.aspects[a.Name]
	if !shown || a.Positive+a.Negative < few {
		return
	}
	named := func() ItemScore {
		return ItemScore{ID: item.ID, Name: itemName(item.Name, item.ID), Positive: a.Positive, Negative: a.Negative}
	}
	const prior = 10 // average mentions that each item starts from, so that three do not outrank three hundred
	usual := float64(all.Positive) / float64(max(1, all.Positive+all.Negative))
	above := (float64(a.Positive)+prior*usual)/float64(a.Positive+a.Negative+prior) - usual
	for _, scope := range o.scopesOf(item.Kept) {
		e, size := c.Extremes[scope][a.Name], roomOf(scope).items
		if a.Positive > 0 && above >= 0 {
			e.Best.offer(size, rank{above, tieBreak(item.ID, 0)}, item.ID, named)
		} else {
			e.Worst.offer(size, rank{-above, tieBreak(item.ID, 0)}, item.ID, named)
		}
		c.Extremes[scope][a.Name] = e
	}
}

// trim leaves an item its most mentioned aspects, and those on which it leans furthest from the rest.
func (o *Outline) trim(item Item) Item {
	const spares = 2 // the tables count mentions, and a lead may not hold once reviews are counted
	all := slices.DeleteFunc(slices.Clone(item.Aspects), func(a ItemAspect) bool { _, shown := o.aspects[a.Name]; return !shown })
	slices.SortFunc(all, func(a, b ItemAspect) int { return cmp.Or(b.Mentions-a.Mentions, cmp.Compare(a.Name, b.Name)) })
	name := func(a ItemAspect) string { return a.Name }
	item.Leanings = slices.Concat(
		top(all, standouts+spares, name, func(a ItemAspect) float64 {
			return lead(a.Positive, a.Negative, o.aspects[a.Name].Positive, o.aspects[a.Name].Negative)
		}),
		top(all, standouts+spares, name, func(a ItemAspect) float64 {
			return lead(a.Negative, a.Positive, o.aspects[a.Name].Negative, o.aspects[a.Name].Positive)
		}))
	item.Aspects = nil
	for i, a := range all {
		if i < itemRoom.aspects || slices.Contains(item.Leanings, a.Name) {
			item.Aspects = append(item.Aspects, a)
		}
	}
	return item
}

// Merge adds the comparison of other items.
func (c *Comparison) Merge(other Comparison) {
	c.Count += other.Count
	c.Top = append(c.Top, other.Top...)
	slices.SortFunc(c.Top, mostReviewed)
	c.Top = firstOf(c.Top, maxItems)
	for scope, aspects := range other.Extremes {
		if scope == len(c.Extremes) {
			c.Extremes = append(c.Extremes, map[string]extremes{})
		}
		for name, theirs := range aspects {
			e := c.Extremes[scope][name]
			e.Best.merge(roomOf(scope).items, theirs.Best)
			e.Worst.merge(roomOf(scope).items, theirs.Worst)
			c.Extremes[scope][name] = e
		}
	}
}
