package themes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"aspectmill/internal/statements"
)

// Fit finds the themes of a sample. It starts from the previous model, which may be the zero Model: a theme that
// mostly holds the same statements keeps its id and name.
func Fit(sample []Statement, previous Model) Model {
	m := Model{Space: statements.Digest(), Frames: map[statements.Kind]Frame{}}
	namer, ids := newNamer(sample), previous.ids()
	for _, kind := range kinds {
		all := ordered(sample, kind)
		frame := newFrame(all)
		points := frame.points(all)
		old, held := previous.holdings(kind, all)

		seeds := make([][]float32, 0, len(old))
		for _, members := range held {
			if len(members) > 0 {
				seeds = append(seeds, frame.points(members).centre())
			}
		}
		groups := newClustering(frame, points).groups(seeds)
		heirs := inherit(held, groups)
		var kept, fresh []Theme
		for i, g := range groups {
			list, before := &fresh, Theme{}
			if j, isHeir := heirs[i]; isHeir {
				list, before = &kept, old[j]
			}
			if theme, ok := namer.theme(g, frame, before); ok {
				*list = append(*list, theme)
			}
		}
		if !previous.Outdated() {
			kept = frame.keepUnseen(kept, fresh, old)
		}
		themes := frame.enlist(kept, fresh, ids)
		m.Frames[kind], m.Themes = frame, append(m.Themes, themes...)
	}
	return m
}

// holdings returns the model's themes of a kind, and the statements that each holds.
func (m Model) holdings(kind statements.Kind, all []*Statement) (themes []Theme, held [][]*Statement) {
	themes = m.ofKind(kind)
	frame, centres := m.Frames[kind], themeCentres(themes)
	if m.Outdated() { // only the names still mean anything
		frame = newFrame(all)
		for i, theme := range themes {
			centres[i] = frame.embed(theme.Name)
		}
	}
	held = make([][]*Statement, len(themes))
	for _, s := range all {
		if i, similarity := nearest(centres, frame.place(s.Vector)); i >= 0 && similarity >= themes[i].Floor {
			held[i] = append(held[i], s)
		}
	}
	return themes, held
}

// inherit pairs each group with the earlier theme that it mostly is, if there is one. The largest overlaps choose first.
func inherit(held [][]*Statement, groups []group) (heirs map[int]int) {
	holder := map[*Statement]int{}
	for theme, members := range held {
		for _, s := range members {
			holder[s] = theme
		}
	}
	type overlap struct{ group, theme, shared int }
	var overlaps []overlap
	for i, g := range groups {
		shared := make([]int, len(held))
		for _, p := range g {
			if theme, ok := holder[p.Statement]; ok {
				shared[theme]++
			}
		}
		for theme, n := range shared {
			if 2*n > len(held[theme]) && 3*n >= len(g) || 2*n > len(g) && 3*n >= len(held[theme]) {
				overlaps = append(overlaps, overlap{i, theme, n})
			}
		}
	}
	slices.SortStableFunc(overlaps, func(a, b overlap) int { return cmp.Compare(b.shared, a.shared) })
	heirs, taken := map[int]int{}, map[int]bool{}
	for _, o := range overlaps {
		if _, has := heirs[o.group]; !has && !taken[o.theme] {
			heirs[o.group], taken[o.theme] = o.theme, true
		}
	}
	return heirs
}

// keepUnseen adds the earlier themes that nothing has replaced. A discovered theme may be too small to show in a sample.
func (f Frame) keepUnseen(kept, fresh, old []Theme) []Theme {
	centres := themeCentres(slices.Concat(kept, fresh))
	for _, theme := range old {
		_, similarity := nearest(centres, theme.Centre)
		if len(theme.Sources) > 0 && similarity < f.sameReason() && !slices.ContainsFunc(kept, func(t Theme) bool { return t.ID == theme.ID }) {
			kept = append(kept, theme)
		}
	}
	return kept
}

// sameName is the cosine from which two names say the same.
const sameName = 0.8

// enlist adds new themes, largest first, to those of their kind. Each gets an id, and becomes part of an earlier one
// whose name says the same: two such clusters differ only in what their names leave out, such as where it happened.
func (f Frame) enlist(themes, fresh []Theme, ids map[string]bool) []Theme {
	var names [][]float32
	for _, theme := range themes {
		names = append(names, f.placeName(theme))
	}
	for _, theme := range fresh {
		name := f.placeName(theme)
		theme.ID = newID(fmt.Sprint(theme.Kind, theme.Sources), ids)
		if i, similarity := nearest(names, name); similarity >= sameName {
			theme.PartOf = cmp.Or(themes[i].PartOf, themes[i].ID)
		}
		themes, names = append(themes, theme), append(names, name)
	}
	return themes
}

func (m Model) ids() map[string]bool {
	ids := map[string]bool{}
	for _, theme := range m.Themes {
		ids[theme.ID] = true
	}
	return ids
}

// newID returns six hex digits that are not yet taken, and takes them. No spreadsheet or YAML reader sees a number
// in them, since the first is a letter.
func newID(seed string, taken map[string]bool) string {
	for hash := xxhash.Sum64String(seed); ; hash++ {
		if id := fmt.Sprintf("%06x", 0xa00000+hash%0x600000); !taken[id] {
			taken[id] = true
			return id
		}
	}
}
