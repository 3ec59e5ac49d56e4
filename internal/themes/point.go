package themes

import (
	"github.com/viterin/vek/vek32"

	"aspectmill/internal/statements"
)

func normalise(v []float32) []float32 {
	vek32.DivNumber_Inplace(v, max(vek32.Norm(v), 1e-9))
	return v
}

// point is a statement, placed in its kind's frame.
type point struct {
	*Statement
	at []float32
}

func (f Frame) points(all []*Statement) group {
	points := make(group, len(all))
	for i, s := range all {
		points[i] = point{s, f.place(s.Vector)}
	}
	return points
}

// nearest returns the index of the centre that is most like at, and their cosine. It is -1 if there are none.
func nearest(centres [][]float32, at []float32) (index int, similarity float32) {
	index, similarity = -1, -1
	for i, centre := range centres {
		if s := vek32.Dot(centre, at); s > similarity {
			index, similarity = i, s
		}
	}
	return index, similarity
}

// group is the statements of a theme in the making.
type group []point

func (g group) sum() []float32 {
	sum := make([]float32, statements.Dimensions)
	for _, p := range g {
		vek32.Add_Inplace(sum, p.at)
	}
	return sum
}

func (g group) centre() []float32 { return normalise(g.sum()) }

func (g group) reviews() int {
	ids := map[string]bool{}
	for _, p := range g {
		ids[p.ReviewID] = true
	}
	return len(ids)
}

func (g group) byItem() map[string]group {
	items := map[string]group{}
	for _, p := range g {
		items[p.ItemID] = append(items[p.ItemID], p)
	}
	return items
}

// gather gives each point to its nearest centre if it is at least so similar, and returns the others too.
func gather(points []point, centres [][]float32, floor float32) (groups []group, rest group) {
	groups = make([]group, len(centres))
	for _, p := range points {
		if i, similarity := nearest(centres, p.at); similarity >= floor {
			groups[i] = append(groups[i], p)
		} else {
			rest = append(rest, p)
		}
	}
	return groups, rest
}

func centresOf(groups []group) [][]float32 {
	centres := make([][]float32, len(groups))
	for i, g := range groups {
		centres[i] = g.centre()
	}
	return centres
}

func themeCentres(themes []Theme) [][]float32 {
	centres := make([][]float32, len(themes))
	for i, theme := range themes {
		centres[i] = theme.Centre
	}
	return centres
}
