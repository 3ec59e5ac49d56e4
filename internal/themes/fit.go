package themes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"aspectmill/internal/statements"
)

// Fit finds the themes of a sample. It starts from the previous model, which may be the zero Model: a theme that
// mostly holds the same statements keeps its id and name.
func Fit(sample []Statement, previous Model) Model {
	m := Model{Space: statements.Digest(), Backgrounds: map[statements.Kind]Background{}}
	namer, ids := newNamer(sample), previous.ids()
	for _, kind := range kinds {
		all := ordered(sample, kind)
		background := newBackground(all)
		points := background.points(all)
		old, held := previous.holdings(kind, all)

		seeds := make([][]float32, 0, len(old))
		for _, members := range held {
			if len(members) > 0 {
				seeds = append(seeds, background.points(members).centre())
			}
		}
		groups := newClustering(points).groups(seeds)
		heirs := inherit(held, groups)
		var themes []Theme
		for i, g := range groups {
			var before Theme
			if j, ok := heirs[i]; ok {
				before = old[j]
			}
			if theme, ok := namer.theme(g, background, before); ok {
				themes = addTheme(themes, theme, ids)
			}
		}
		if !previous.Outdated() {
			themes = keepUnseen(themes, old)
		}
		m.Backgrounds[kind], m.Themes = background, append(m.Themes, themes...)
	}
	return m
}

// holdings returns the model's themes of a kind, and the statements that each holds.
func (m Model) holdings(kind statements.Kind, all []*Statement) (themes []Theme, held [][]*Statement) {
	themes = m.ofKind(kind)
	background, centres := m.Backgrounds[kind], themeCentres(themes)
	if m.Outdated() { // only the names still mean anything
		background = newBackground(all)
		for i, theme := range themes {
			centres[i] = background.place(statements.Shipped().Embed(theme.Name))
		}
	}
	held = make([][]*Statement, len(themes))
	for _, s := range all {
		if i, similarity := nearest(centres, background.place(s.Vector)); similarity >= fitFloor {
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
func keepUnseen(themes, old []Theme) []Theme {
	for _, theme := range old {
		_, similarity := nearest(themeCentres(themes), theme.Centre)
		replaced := slices.ContainsFunc(themes, func(t Theme) bool { return t.ID == theme.ID || strings.EqualFold(t.Name, theme.Name) })
		if len(theme.Sources) > 0 && similarity < sameReason && !replaced {
			themes = append(themes, theme)
		}
	}
	return themes
}

// addTheme gives a theme an id if it has none, and adds it unless a larger one has its name.
func addTheme(themes []Theme, theme Theme, ids map[string]bool) []Theme {
	if slices.ContainsFunc(themes, func(t Theme) bool { return strings.EqualFold(t.Name, theme.Name) }) {
		return themes
	}
	if theme.ID == "" {
		theme.ID = newID(fmt.Sprint(theme.Kind, theme.Sources), ids)
	}
	return append(themes, theme)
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
