package lexicon

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPublishedIsTheWholeLexicon(t *testing.T) {
	assert.Len(t, published(), 6783)
	assert.Equal(t, Plain, published()["superb"])
	assert.Equal(t, -Plain, published()["knife"])
}

func TestLookKnowsStrengthAndContext(t *testing.T) {
	for use, want := range map[usage]Grade{
		{"superb", ""}: 4, {"sturdy", "case"}: 2, {"fine", ""}: 1, {"average", ""}: 0, {"awful", ""}: -4,
		{"cheap", "price"}: 2, {"cheap", "plastic"}: -2, {"high", "price"}: -2, {"high", "quality"}: 3,
	} {
		grade, known := Look(use.word, use.noun)
		assert.True(t, known, use)
		assert.Equal(t, want, grade, use)
	}
	for _, word := range []string{"knife", "electric"} {
		_, known := Look(word, "")
		assert.False(t, known, word)
	}
}

// A mistyped label would otherwise be read as "none".
func TestEveryLineOfGradesHasALabel(t *testing.T) {
	for line := range entries(gradesFile) {
		label, _, _ := strings.Cut(line, ":")
		assert.Regexp(t, `^(-?[0-4]|none|of)$`, label)
	}
}

func TestRespell(t *testing.T) {
	for written, want := range map[string]string{
		"terible": "terrible", "dissapointed": "disappointed", "freindly": "friendly", "goooood": "good", "gr8": "great", "dissapoynnting": "disappointing",
		"👎🏽": "terrible", "🎁😍": "love", "🎁": "", "": "",
		"terrible": "", "grate": "", "study": "", "batery": "", "prefect": "",
	} {
		assert.Equal(t, want, Respell(written), written)
	}
}
