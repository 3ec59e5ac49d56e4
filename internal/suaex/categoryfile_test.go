package suaex

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCategoriesAreReadFromYAML(t *testing.T) {
	categories, err := ParseCategoriesYAML("\uFEFF- price\n- name: Front  desk\n  words: [service, check in]\n  like: We queued, for an hour.\n- name: view\n  like:\n")
	require.NoError(t, err)
	assert.Equal(t, []Category{
		{Name: "price"}, {Name: "Front desk", Words: []string{"service", "check in"}, Like: []string{"We queued, for an hour."}}, {Name: "view"},
	}, categories)
	assert.Equal(t, parsed(t, "price,Front desk=service+check in,view"), parsed(t, FormatCategories(categories)))
}

func TestBadYAMLGetsItsLineAndCause(t *testing.T) {
	for file, want := range map[string]string{
		"":                                 "one list of categories",
		"food: [pizza]":                    "one list of categories",
		"- food\n---\n- staff":             "one list of categories",
		"- food\n- name: Food":             "line 2: the category \"Food\" is named twice",
		"- name: food\n  likes: [Yum]":     `line 1: unknown key "likes"`,
		"- words: [pizza]":                 "one name",
		"- name: food\n  words: ham, eggs": "write words as a list",
		"- name: food\n  like: [Pro: hot]": "put quotes",
		"- name: food\n  like: ['...']":    "has no words",
	} {
		_, err := ParseCategoriesYAML(file)
		assert.ErrorContains(t, err, want, file)
	}
}

// A store keeps its categories only while these bytes stay the same.
func TestACategoryWithNoExamplesIsStoredAsItAlwaysWas(t *testing.T) {
	stored, err := json.Marshal(parsed(t, "food,staff=waiter"))
	require.NoError(t, err)
	assert.JSONEq(t, `[{"name":"food","words":null},{"name":"staff","words":["waiter"]}]`, string(stored))
}
