package themes

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"
)

const (
	// Linkage takes time by the square of its points. So it runs on some, and again on some of those that fit nothing yet.
	linkedAtOnce = 5000
	linkRounds   = 3

	// A theme that is too small for the corpus stands if so many of one item's reviews have it.
	itemReviews = 4
	itemShare   = 0.1
)

// clustering finds the groups among the statements of one kind.
type clustering struct {
	Frame
	points     group
	minReviews int
	itemSizes  map[string]int // in reviews
}

func newClustering(frame Frame, points group) clustering {
	c := clustering{frame, points, max(2, int(math.Sqrt(float64(points.reviews()))/10)), map[string]int{}}
	for item, g := range points.byItem() {
		c.itemSizes[item] = g.reviews()
	}
	return c
}

// groups returns the clusters, largest first. It starts from the seeds, which are the centres of earlier themes.
func (c clustering) groups(seeds [][]float32) []group {
	groups, rest := gather(c.points, seeds, c.fitFloor())
	groups = c.large(groups)
	for range linkRounds {
		all := len(rest) <= linkedAtOnce
		groups = append(groups, c.large(link(rest[:min(len(rest), linkedAtOnce)], c.linkFloor()))...)
		if groups, rest = c.settle(groups); all {
			break
		}
		rest = slices.Concat(rest[len(rest)/2:], rest[:len(rest)/2]) // others get their turn
	}
	if len(c.points) > linkedAtOnce { // else they have all been linked
		items := rest.byItem()
		for _, item := range slices.Sorted(maps.Keys(items)) {
			groups = append(groups, c.large(link(items[item][:min(len(items[item]), linkedAtOnce/5)], c.linkFloor()))...)
		}
	}
	for before := -1; len(groups) != before; { // centres move as points are dealt out, and may then meet
		before = len(groups)
		groups, _ = c.settle(groups)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

// settle joins the groups that give one reason, and deals every point out again.
func (c clustering) settle(groups []group) ([]group, group) {
	groups, rest := gather(c.points, centresOf(c.joinAlike(groups)), c.fitFloor())
	return c.large(groups), rest
}

func (c clustering) large(groups []group) []group {
	return slices.DeleteFunc(groups, func(g group) bool { return !c.isLarge(g) })
}

func (c clustering) isLarge(g group) bool {
	if len(g) < min(c.minReviews, itemReviews) {
		return false
	}
	for item, own := range g.byItem() {
		if reviews := own.reviews(); reviews >= itemReviews && float64(reviews) >= itemShare*float64(c.itemSizes[item]) {
			return true
		}
	}
	return g.reviews() >= c.minReviews
}

// joinAlike joins the two groups whose centres are nearest, again and again, while they give the same reason.
// Linkage leaves them apart when each is loose, since it counts the wordings' spread against them.
func (f Frame) joinAlike(groups []group) []group {
	centres := centresOf(groups)
	type pair struct {
		a, b       int
		similarity float32
	}
	var pairs []pair
	pairUp := func(a, before int) {
		for b := range before {
			if s := vek32.Dot(centres[a], centres[b]); s >= f.sameReason() && b != a && groups[b] != nil {
				pairs = append(pairs, pair{a, b, s})
			}
		}
	}
	for a := range groups {
		pairUp(a, a)
	}
	for len(pairs) > 0 {
		best := slices.MaxFunc(pairs, func(p, q pair) int { return cmp.Compare(p.similarity, q.similarity) })
		groups[best.a], groups[best.b] = slices.Concat(groups[best.a], groups[best.b]), nil
		centres[best.a] = groups[best.a].centre()
		pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.a == best.a || p.a == best.b || p.b == best.a || p.b == best.b })
		pairUp(best.a, len(groups))
	}
	return slices.DeleteFunc(groups, func(g group) bool { return g == nil })
}
