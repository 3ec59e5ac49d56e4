package themes

import (
	"cmp"
	"slices"
	"sync"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/shifts"
	"aspectmill/internal/statements"
)

const (
	// A statement that fits its theme less well than this may be the start of another.
	settledFit = 0.85
	// A new problem has few wordings yet, so it gets more slack than any corpus. The test keeps out what is only chance.
	newSlack = 0.15
	// falseAlarms is the chance of one in a night, shared among every group that could have been picked.
	falseAlarms = 0.02
	newReviews  = 5 // at least
)

// Discover returns the model with the problems and requests that are new, and those themes. A theme is new if enough
// recent reviews fit it better than any other, and too few earlier ones do for that to be chance.
// Recent is every statement of the last week or so. Earlier is a sample of those before.
func (m Model) Discover(recent, earlier []Statement) (_ Model, found []Theme) {
	if m.Outdated() {
		return m, nil
	}
	var namer *namer
	ids := m.ids()
	for _, kind := range []statements.Kind{statements.Problem, statements.Request} {
		frame, themes := m.Frames[kind], m.ofKind(kind)
		known := len(themes)
		w := watch{Frame{frame.Background, newSlack}, newPeriod(frame, recent, kind), sync.OnceValue(func() period { return newPeriod(frame, earlier, kind) })}
		for _, candidate := range w.candidates(themeCentres(themes)) {
			members, isNew := w.test(candidate, themeCentres(themes))
			if !isNew {
				continue
			}
			if namer == nil {
				namer = newNamer(slices.Concat(recent, earlier))
			}
			if theme, ok := namer.theme(members, w.Frame, Theme{}); ok {
				themes = frame.enlist(themes, []Theme{theme}, ids)
			}
		}
		m.Themes = slices.Concat(m.Themes, themes[known:])
		found = append(found, slices.DeleteFunc(themes[known:], func(t Theme) bool { return t.PartOf != "" })...)
	}
	return m, found
}

// watch compares the statements of one kind in two periods.
type watch struct {
	Frame
	recent  period
	earlier func() period // most candidates fail before it is needed
}

type period struct {
	points  group
	reviews int64
}

func newPeriod(frame Frame, all []Statement, kind statements.Kind) period {
	points := frame.points(ordered(all, kind))
	return period{points, int64(points.reviews())}
}

// candidates clusters the recent statements that fit no theme well. The largest come first.
func (w watch) candidates(centres [][]float32) []group {
	_, loose := gather(w.recent.points, centres, settledFit)
	var groups []group
	for part := range slices.Chunk(loose, 2*linkedAtOnce) {
		groups = append(groups, slices.DeleteFunc(link(part, w.linkFloor()), func(g group) bool { return g.reviews() < newReviews/2 })...)
	}
	groups = w.joinAlike(groups)
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

// test returns the recent statements that a theme would take from among the others, and whether they are news.
func (w watch) test(candidate group, others [][]float32) (members group, isNew bool) {
	members = w.won(w.recent.points, candidate.centre(), others)
	members = w.won(w.recent.points, members.centre(), others)
	if members.reviews() < newReviews {
		return nil, false
	}
	sum, centre := members.sum(), members.centre()
	if _, similarity := nearest(others, centre); similarity >= strictSame {
		return nil, false
	}
	// A statement draws the centre towards itself. So each must fit the centre of the rest, as an earlier one must.
	var hits group
	for _, p := range members {
		if w.wins(p, normalise(vek32.Sub(sum, p.at)), others) {
			hits = append(hits, p)
		}
	}
	recentHits := int64(hits.reviews())
	if recentHits < newReviews {
		return nil, false
	}
	earlier := w.earlier()
	p := shifts.Rise(int64(w.won(earlier.points, centre, others).reviews()), earlier.reviews, recentHits, w.recent.reviews)
	return members, p*float64(len(w.recent.points)) <= falseAlarms
}

// won returns the points that a theme with this centre would get.
func (w watch) won(points group, centre []float32, others [][]float32) (members group) {
	for _, p := range points {
		if w.wins(p, centre, others) {
			members = append(members, p)
		}
	}
	return members
}

func (w watch) wins(p point, centre []float32, others [][]float32) bool {
	similarity := vek32.Dot(p.at, centre)
	if similarity < w.fitFloor() {
		return false
	}
	_, rival := nearest(others, p.at)
	return similarity > rival
}
