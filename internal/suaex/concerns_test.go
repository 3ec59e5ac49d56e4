package suaex

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestANameTakesInItsConcerns(t *testing.T) {
	for list, want := range map[string][]string{
		"Shipping":           {"delivery"},
		"size fit":           {"size"},
		"Price & weight":     {"price", "weight"},
		"quality":            {"quality", "durability"},
		"quality,durability": {"quality"},
		"noise cancellation": nil,
		"autonomy":           nil,
		"autonomy=battery":   {"battery"},
	} {
		var got []string
		own, _ := subjectsOf(parsed(t, list))
		for _, s := range own {
			if s.owner == 0 && s.concern.Name != "" {
				got = append(got, s.concern.Name)
			}
		}
		assert.Equal(t, want, got, list)
	}
}

func TestFoundCategoriesAreConcernsBeforeKindsOfProduct(t *testing.T) {
	aspects := []Aspect{
		{"tea", 300}, {"coffee", 200}, {"lipstick", 190}, {"screen", 150}, {"display", 40}, {"speaker", 60}, {"sound", 50},
		{"value", 45}, {"shipping", 40}, {"service", 30}, {"warranty", 20}, {"ad", 2},
	}
	found, err := Discover(t.Context(), Domain{Vocabulary: Vocabulary{}}, aspects, minilm(t))
	require.NoError(t, err)
	assert.Equal(t, parsed(t, "screen=display, sound=speaker, support=service+warranty, price=value, delivery=shipping, tea and coffee=tea+coffee, lipstick"), found)
}
