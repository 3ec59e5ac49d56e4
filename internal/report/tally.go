package report

import (
	"slices"
	"strings"

	"aspectmill/internal/aspe"
)

// Tally is some reviews, summed as a Brief asks. It holds no more of their text than may be quoted.
type Tally struct {
	Scopes     []scopeTally
	Items      map[string]aspectTallies // of their leanings alone
	Categories map[string]shortlist[*excerpt]
	Changes    []changeTally
}

type scopeTally struct {
	Reviews int
	Stars   stars
	Monthly []int
	Aspects aspectTallies
}

type aspectTallies map[string]*aspectTally

type aspectTally struct {
	Mentions          int
	Personal          int // of those, the ones in a name, an address or the like
	Praise, Complaint sideTally
}

type sideTally struct {
	Mentions, Reviews int
	Monthly           []int
	Opinions          aspe.Tally
	Quotes            shortlist[*excerpt]

	last string // the id of the review last counted
}

// NewTally returns an empty tally.
func (b *Brief) NewTally() *Tally { return newTally(len(b.scopes), len(b.changes)) }

func newTally(scopes, changes int) *Tally {
	t := &Tally{Items: map[string]aspectTallies{}, Categories: map[string]shortlist[*excerpt]{}, Changes: make([]changeTally, changes)}
	for range scopes {
		t.Scopes = append(t.Scopes, scopeTally{Aspects: aspectTallies{}})
	}
	return t
}

// Add counts a review in every scope that it belongs to.
func (b *Brief) Add(t *Tally, r Review) {
	mentions := make([]mention, 0, len(r.Pairs))
	for i := range r.Pairs {
		if aspect, shown := b.aspects[r.Pairs[i].Name]; shown {
			mentions = append(mentions, newMention(&r, i, aspect.Opinions))
		}
	}
	slices.SortFunc(mentions, func(a, b mention) int { return a.compare(b.rank) })
	month := noMonth
	if !r.Time.IsZero() && monthOf(r.Time) < b.firstMonth+b.months {
		month = monthOf(r.Time) - b.firstMonth
	}
	for i := range b.changes {
		if change := &b.changes[i]; change.ItemID == r.ItemID {
			t.Changes[i].add(change, &r, month)
		}
	}
	leanings := b.leanings[r.ItemID]
	for i := range mentions {
		if slices.Contains(leanings, mentions[i].Name) {
			t.item(r.ItemID).add(&mentions[i], itemDetail, noMonth)
		}
	}
	if r.Copy {
		return
	}
	t.offerSentences(&r)
	for _, number := range b.scopesOf(r.Kept) {
		scope := &t.Scopes[number]
		scope.Reviews++
		scope.Stars.add(r.Rating)
		countMonth(&scope.Monthly, month, 1)
		for i := range mentions {
			scope.Aspects.add(&mentions[i], detailOf(number), month)
		}
	}
}

func (t *Tally) item(id string) aspectTallies {
	if t.Items[id] == nil {
		t.Items[id] = aspectTallies{}
	}
	return t.Items[id]
}

func (a aspectTallies) of(name string) *aspectTally {
	if a[name] == nil {
		a[strings.Clone(name)] = &aspectTally{}
	}
	return a[name]
}

// add counts a mention. Of those in one review, the most quotable must come first.
func (a aspectTallies) add(m *mention, d detail, month int) {
	aspect := a.of(m.Name)
	aspect.Mentions++
	if m.personalAspect {
		aspect.Personal++
	}
	if m.Polarity == aspe.Neutral {
		return
	}
	side := &aspect.Praise
	if m.Polarity == aspe.Negative {
		side = &aspect.Complaint
	}
	side.Mentions++
	if d.opinions > 0 && !m.personalOpinion {
		side.Opinions.Add(m.counted)
	}
	if side.last == m.review.ID {
		return
	}
	side.last = m.review.ID
	side.Reviews++
	countMonth(&side.Monthly, month, 1)
	m.offerTo(&side.Quotes, d.quotes, m.Term) // one for each opinion word, for variety
}

// Merge adds a tally of other reviews, made to the same Brief. The zero Tally is empty.
func (t *Tally) Merge(other Tally) {
	if t.Scopes == nil {
		*t = *newTally(len(other.Scopes), len(other.Changes))
	}
	for number, theirs := range other.Scopes {
		scope := &t.Scopes[number]
		scope.Reviews += theirs.Reviews
		scope.Stars.merge(theirs.Stars)
		mergeMonths(&scope.Monthly, theirs.Monthly)
		scope.Aspects.merge(theirs.Aspects, detailOf(number))
	}
	for id, theirs := range other.Items {
		t.item(id).merge(theirs, itemDetail)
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

func (a aspectTallies) merge(other aspectTallies, d detail) {
	for name, theirs := range other {
		aspect := a.of(name)
		aspect.Mentions += theirs.Mentions
		aspect.Personal += theirs.Personal
		aspect.Praise.merge(theirs.Praise, d)
		aspect.Complaint.merge(theirs.Complaint, d)
	}
}

func (s *sideTally) merge(other sideTally, d detail) {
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
