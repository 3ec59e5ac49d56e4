package aspe

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/nlp/text"
)

func TestForeignPhrasesAreTidied(t *testing.T) {
	for _, c := range []struct {
		text, aspect, opinion string
		polarity              Polarity
		want                  string
	}{
		{"L’écran est très beau.", "L’écran", "très beau.", Positive, "écran: beau false 2"},
		{"L&#39;écran est beau", "L&#39;écran", "beau", Positive, "écran: beau false 0"},
		{"Las vistas no son muy bonitas", "Las vistas", "no son muy bonitas", Negative, "vistas: son muy bonitas true 0"},
		{"Das Bad war nicht sehr sauber", "Bad", "sauber", Negative, "bad: sauber true 0"},
		{"部屋は狭いです。", "部屋は", "狭いです。", Negative, "部屋: 狭いです false 0"},
		{"Le lit, non.", "Le", "non", Negative, ""},
		{"Le lit !", "lit", "!", Positive, ""},
	} {
		got := ""
		for _, found := range Foreign(text.Segment(c.text), "xx", []Tagged{sureOf(c.text, c.aspect, c.opinion, c.polarity)}, nil) {
			got = fmt.Sprint(found.Aspect, ": ", found.Opinion, " ", found.Negated, " ", found.Degree)
			assert.Equal(t, c.polarity, Model{}.Pairs([]Candidate{found})[0].Polarity)
		}
		assert.Equal(t, c.want, got)
	}
}

func TestAForeignOpinionIsNegatedInItsOwnLanguage(t *testing.T) {
	const source = "La synchro ne fonctionne pas"
	found := Foreign(text.Segment(source), "fr", []Tagged{sureOf(source, "synchro", "ne fonctionne pas", Negative)}, nil)
	assert.Equal(t, "ne fonctionne pas", Model{}.Pairs(found)[0].Mention().Label)
}

func TestAspectsAreNamedInTheMainLanguage(t *testing.T) {
	fit := func(english int, merges map[string]string) Model {
		settings := DefaultSettings()
		settings.Aspects.Merges = merges
		var counts Counts
		add := func(n int, code, aspect string) {
			for range n {
				counts.Add(text.Doc{}, []Candidate{{Aspect: aspect, Language: code, Source: FromTagger, Confidence: 1, Verdict: Negative}}, settings)
			}
		}
		add(english, "", "battery")
		add(5, "fr", "batterie")
		add(2, "fr", "chose")
		add(3, "de", "akku")
		counts.English = map[string]string{"batterie": "battery", "akku": "battery", "chose": "thing"}
		return Fit(counts, settings)
	}
	french := fit(2, nil)
	assert.Equal(t, []Aspect{{Name: "batterie", English: "battery", Variants: []string{"batterie", "akku", "battery"}, Mentions: 10}}, french.Aspects)
	assert.Equal(t, []string{"batterie", "batterie", "batterie", "chose"}, []string{french.Name("battery"), french.Name("akku"), french.Name("batterie"), french.Name("chose")})
	assert.Equal(t, "battery", fit(20, nil).Name("akku"))
	assert.Equal(t, "power", fit(2, map[string]string{"battery": "power"}).Name("akku"))
	assert.Equal(t, "autonomie", fit(2, map[string]string{"batterie": "autonomie"}).Name("akku"))
}
