package themes

import "slices"

// Rename sees to each theme whose name rested on a forgotten review. The name stays if other reviews in the sample say
// it, and is replaced if not. A theme with too few reviews left for a name is dropped. No centre moves, so the
// statements of other reviews keep their themes and scores.
func (m Model) Rename(sample []Statement) Model {
	unsourced := func(t Theme) bool { return len(t.Sources) == 0 }
	if m.Outdated() || !slices.ContainsFunc(m.Themes, unsourced) {
		return m
	}
	namer, renamed := newNamer(sample), map[string]Theme{}
	for _, kind := range kinds {
		themes, held := m.holdings(kind, ordered(sample, kind))
		for i, theme := range themes {
			if !unsourced(theme) || len(held[i]) == 0 {
				continue
			}
			if named, ok := namer.theme(m.Frames[kind].points(held[i]), m.Frames[kind], theme); ok {
				named.Centre, named.Floor = theme.Centre, theme.Floor
				renamed[theme.ID] = named
			}
		}
	}
	m.Themes = slices.Clone(m.Themes)
	for i, theme := range m.Themes {
		if named, ok := renamed[theme.ID]; ok {
			m.Themes[i] = named
		}
	}
	m.Themes = slices.DeleteFunc(m.Themes, unsourced)
	return m
}
