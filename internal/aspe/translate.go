package aspe

import (
	"cmp"
	"maps"
	"slices"
)

// An aspect of another language is first filed under its English, so that the English merges apply to it.
// Once the aspects are settled, each takes its commonest name in the corpus's main language.

// mostTranslated bounds the work of translating. Rarer phrases stay aspects of their own.
const mostTranslated = 5000

// ForeignAspects returns the aspects that are mostly written in other languages, the commonest first.
func (c Counts) ForeignAspects() []string {
	var foreign Counter
	for _, aspects := range c.Foreign {
		foreign.merge(aspects)
	}
	aspects := slices.DeleteFunc(foreign.ranked(), func(aspect string) bool {
		return aspect == ItemTok || 2*foreign[aspect] < c.Accepted[aspect].total()
	})
	return aspects[:min(len(aspects), mostTranslated)]
}

// mainLanguage returns the language of most pairs, or "" for English.
func (c Counts) mainLanguage() string {
	pairs := totals(c.Foreign)
	if ranked := pairs.ranked(); len(ranked) > 0 && pairs[ranked[0]] > totals(c.Accepted).total()-pairs.total() {
		return ranked[0]
	}
	return ""
}

// localise renames each aspect that the corpus's main language has a word for, unless the user has named it.
func (m *Model) localise(written Counter) {
	taken := maps.Clone(m.Listed)
	for _, name := range m.Names {
		taken[name] = true
	}
	local := map[string]string{ItemTok: ItemTok}
	for _, name := range m.Settings.Aspects.Merges {
		local[name], taken[name] = name, true
	}
	for _, lemma := range written.ranked() {
		if name := m.Name(lemma); local[name] == "" && (name == lemma || !taken[lemma]) {
			local[name] = lemma
		}
	}
	names := map[string]string{}
	for _, lemma := range slices.Concat(slices.Collect(maps.Keys(local)), slices.Collect(maps.Keys(m.Names))) {
		if name := cmp.Or(local[m.Name(lemma)], m.Name(lemma)); name != lemma {
			names[lemma] = name
		}
	}
	m.Names, m.Listed = names, map[string]bool{}
	for i, aspect := range m.Aspects {
		m.Aspects[i].Name = cmp.Or(local[aspect.Name], aspect.Name)
		if m.Listed[m.Aspects[i].Name] = true; m.Aspects[i].Name != aspect.Name {
			m.Aspects[i].English = aspect.Name
		}
	}
}
