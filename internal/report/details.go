package report

import (
	"slices"
	"strings"

	"aspectmill/internal/aspe"
)

// Details is the counts and quotes that an Outline asks for, from some of the reviews. It holds no more of their text than may be quoted.
type Details struct {
	Scopes     []scopeCounts
	Items      map[string]countsByAspect // of their leanings alone
	Categories map[string]shortlist[*excerpt]
	Changes    []changeCounts
}

type scopeCounts struct {
	Reviews int
	Stars   stars
	Monthly []int
	Aspects countsByAspect
}

type countsByAspect map[string]*aspectCounts

type aspectCounts struct {
	Mentions          int
	Personal          int // of those, the ones in a name, an address or the like
	Praise, Complaint sideCounts
}

type sideCounts struct {
	Mentions, Reviews int
	Monthly           []int
	Opinions          aspe.Tally
	Quotes            shortlist[*excerpt]

	last string // the id of the review last counted
}

// NewDetails returns empty details.
func (o *Outline) NewDetails() *Details { return newDetails(len(o.scopes), len(o.changes)) }

func newDetails(scopes, changes int) *Details {
	t := &Details{Items: map[string]countsByAspect{}, Categories: map[string]shortlist[*excerpt]{}, Changes: make([]changeCounts, changes)}
	for range scopes {
		t.Scopes = append(t.Scopes, scopeCounts{Aspects: countsByAspect{}})
	}
	return t
}

// Add counts a review in every scope that it belongs to.
func (o *Outline) Add(t *Details, r Review) {
	mentions := make([]mention, 0, len(r.Pairs))
	for i := range r.Pairs {
		if aspect, shown := o.aspects[r.Pairs[i].Name]; shown {
			mentions = append(mentions, newMention(&r, i, aspect.Opinions))
		}
	}
	slices.SortFunc(mentions, func(a, b mention) int { return a.compare(b.rank) })
	month := noMonth
	if !r.Time.IsZero() && monthOf(r.Time) < o.firstMonth+o.months {
		month = monthOf(r.Time) - o.firstMonth
	}
	for i := range o.changes {
		if change := &o.changes[i]; change.ItemID == r.ItemID {
			t.Changes[i].add(change, &r, month)
		}
	}
	leanings := o.leanings[r.ItemID]
	for i := range mentions {
		if slices.Contains(leanings, mentions[i].Name) {
			t.item(r.ItemID).add(&mentions[i], itemRoom, noMonth)
		}
	}
	if r.Copy {
		return
	}
	t.offerSentences(&r)
	for _, number := range o.scopesOf(r.Kept) {
		scope := &t.Scopes[number]
		scope.Reviews++
		scope.Stars.add(r.Rating)
		countMonth(&scope.Monthly, month, 1)
		for i := range mentions {
			scope.Aspects.add(&mentions[i], roomOf(number), month)
		}
	}
}

func (t *Details) item(id string) countsByAspect {
	if t.Items[id] == nil {
		t.Items[id] = countsByAspect{}
	}
	return t.Items[id]
}

func (a countsByAspect) of(name string) *aspectCounts {
	if a[name] == nil {
		a[strings.Clone(name)] = &aspectCounts{}
	}
	return a[name]
}

// add counts a mention. Of those in one review, the most quotable must come first.
func (a countsByAspect) add(m *mention, d room, month int) {
	aspect := a.of(m.Name)
	aspect.Mentions++
	if m.PersonalAspect {
		aspect.Personal++
	}
	if m.Polarity() == aspe.Neutral {
		return
	}
	side := &aspect.Praise
	if m.Polarity() == aspe.Negative {
		side = &aspect.Complaint
	}
	side.Mentions++
	if d.opinions > 0 && !m.PersonalOpinion {
		side.Opinions.Add(m.Mention)
	}
	if side.last == m.review.ID {
		return
	}
	side.last = m.review.ID
	side.Reviews++
	countMonth(&side.Monthly, month, 1)
	m.offerTo(&side.Quotes, d.quotes, m.Term) // one for each opinion word, for variety
}

// Merge adds the details of other reviews, made to the same Outline. The zero value is empty.
func (t *Details) Merge(other Details) {
	if t.Scopes == nil {
		*t = *newDetails(len(other.Scopes), len(other.Changes))
	}
	for number, theirs := range other.Scopes {
		scope := &t.Scopes[number]
		scope.Reviews += theirs.Reviews
		scope.Stars.merge(theirs.Stars)
		mergeMonths(&scope.Monthly, theirs.Monthly)
		scope.Aspects.merge(theirs.Aspects, roomOf(number))
	}
	for id, theirs := range other.Items {
		t.item(id).merge(theirs, itemRoom)
	}
	for name, theirs := range other.Categories {
		best := t.Categories[name]
		best.merge(categoryExamples, theirs)
		t.Categories[name] = best
	}
	for i, theirs := range other.Changes {
		t.Changes[i].merge(theirs)
	}
}

func (a countsByAspect) merge(other countsByAspect, d room) {
	for name, theirs := range other {
		aspect := a.of(name)
		aspect.Mentions += theirs.Mentions
		aspect.Personal += theirs.Personal
		aspect.Praise.merge(theirs.Praise, d)
		aspect.Complaint.merge(theirs.Complaint, d)
	}
}

func (s *sideCounts) merge(other sideCounts, d room) {
	s.Mentions += other.Mentions
	s.Reviews += other.Reviews
	mergeMonths(&s.Monthly, other.Monthly)
	s.Opinions.Merge(other.Opinions)
	s.Quotes.merge(d.quotes, other.Quotes)
}

// noMonth is the place of a review that is not on the time axis.
const noMonth = -1

// countMonth grows the counts as far as it must.
func countMonth(monthly *[]int, month, n int) {
	if month >= 0 && n > 0 {
		*monthly = append(*monthly, make([]int, max(0, month+1-len(*monthly)))...)
		(*monthly)[month] += n
	}
}

func mergeMonths(monthly *[]int, other []int) {
	for month, n := range other {
		countMonth(monthly, month, n)
	}
}
