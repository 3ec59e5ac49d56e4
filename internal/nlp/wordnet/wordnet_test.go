package wordnet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLemma(t *testing.T) {
	for pos, lemmas := range map[POS]map[string]string{
		Noun: {
			"knobs": "knob", "batteries": "battery", "knives": "knife", "boxes": "box", "lenses": "lens", "cases": "case",
			"bass": "bass", "data": "data", "series": "series", "ios": "ios", "zzzs": "zzzs", "": "",
		},
		Verb: {
			"was": "be", "found": "find", "tuning": "tune", "fitted": "fit", "does": "do", "goes": "go", "uses": "use",
			"hoping": "hope", "need": "need", "broke": "break",
		},
		Adjective: {"better": "good", "worst": "bad", "nicer": "nice", "flimsier": "flimsy", "modest": "modest"},
	} {
		for word, want := range lemmas {
			assert.Equal(t, want, Lemma(word, pos), word)
		}
	}
}

func TestHas(t *testing.T) {
	assert.True(t, Has("tv", Noun))
	assert.True(t, Has("sound system", Noun))
	assert.True(t, Has("sturdy", Adjective))
	assert.False(t, Has("sturdy", Noun))
	assert.False(t, Has("chicago", Noun), "names are left out")
}

func TestSynsets(t *testing.T) {
	price := Senses("price")
	require.NotEmpty(t, price)
	assert.Equal(t, []string{"monetary value", "price", "cost"}, price[0].Words())

	guitar := Senses("guitar")[0]
	assert.Equal(t, "artifact", guitar.Category())
	assert.Equal(t, []string{"fingerboard"}, guitar.Parts()[0].Words())
	assert.Equal(t, "time", Senses("week")[0].Category())
	assert.Empty(t, Senses("sturdy"))
}

func TestEveryKeyIsFound(t *testing.T) {
	for _, rows := range []table{words, exceptions, synsets} {
		for line := range strings.Lines(string(rows)) {
			key, cells, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			if rows.line(key) != cells {
				t.Fatalf("%q is out of order", key)
			}
		}
	}
}
