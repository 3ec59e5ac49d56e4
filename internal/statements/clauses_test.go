package statements

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func cutTexts(review string) (texts []string) {
	for _, span := range Cut(review) {
		texts = append(texts, span.In(review))
	}
	return texts
}

func TestCut(t *testing.T) {
	for review, want := range map[string][]string{
		"The screen is sharp, but the battery is weak.":  {"The screen is sharp", "the battery is weak."},
		"The room was dirty and the staff were rude.":    {"The room was dirty", "the staff were rude."},
		"Good price but very slow":                       {"Good price", "very slow"},
		"It is light; it is also flimsy. I returned it.": {"It is light", "it is also flimsy.", "I returned it."},
		"The box and the lid were cracked.":              {"The box and the lid were cracked."},
		"I have had nothing but trouble with it.":        {"I have had nothing but trouble with it."},
		"Rude staff, tiny room, no breakfast":            {"Rude staff", "tiny room", "no breakfast"},
		"But it broke.":                                  {"it broke."},
		"!!! ...":                                        nil,
		"":                                               nil,
	} {
		assert.Equal(t, want, cutTexts(review), review)
	}
}

func TestCutBoundsARunOn(t *testing.T) {
	review := strings.Repeat("cheap broken lid handle ", 100)
	parts := cutTexts(review)
	for _, part := range parts {
		assert.LessOrEqual(t, len(strings.Fields(part)), maxWords+minClauseWords)
	}
	assert.Equal(t, strings.Fields(review), strings.Fields(strings.Join(parts, " ")))
}
