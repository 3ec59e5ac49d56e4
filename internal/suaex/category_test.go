package suaex

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parsed(t testing.TB, list string) []Category {
	t.Helper()
	categories, err := ParseCategories(list)
	require.NoError(t, err)
	return categories
}

func TestCategoriesAreReadFromAFlagOrAFile(t *testing.T) {
	want := []Category{{Name: "food"}, {Name: "Front desk", Words: []string{"service", "check in"}}}
	assert.Equal(t, want, parsed(t, "food,Front desk=service+check in"))
	assert.Equal(t, want, parsed(t, "\uFEFF# a, comment\r\nfood\r\n\r\n  Front  desk = service + check  in +\r\n"))
	assert.Equal(t, []string{"wine list", "wine"}, Category{Name: "Wine_List", Words: []string{"wine", "wine list"}}.References())
}

func TestBadCategoriesGetTheirCause(t *testing.T) {
	var many strings.Builder
	for i := range maxCategories + 1 {
		many.WriteString(strings.Repeat("a", i+1) + ",")
	}
	for list, want := range map[string]string{
		" , ":         "no category is named",
		"food,Food":   "named twice",
		"food+drink":  "NAME=WORD+WORD",
		"=pizza":      "NAME=WORD+WORD",
		"a=b=c":       "NAME=WORD+WORD",
		"caf\xe9":     "UTF-8",
		many.String(): "more than 100",
	} {
		_, err := ParseCategories(list)
		assert.ErrorContains(t, err, want, list)
	}
}

func FuzzTheCategoriesFileReadsBack(f *testing.F) {
	f.Add("food,staff=service+waiter")
	f.Add("# note\nwine list = #1 + a b\n")
	f.Add("\uFEFF\uFEFFa")
	f.Fuzz(func(t *testing.T, list string) {
		if categories, err := ParseCategories(list); err == nil {
			require.Equal(t, categories, parsed(t, FormatCategories(categories)))
		}
	})
}

func TestSettingsNameWhatTheyDoNotKnow(t *testing.T) {
	require.NoError(t, Settings{Method: Paper}.Validate())
	err := Settings{Method: "worst", Attribution: "median"}.Validate()
	assert.ErrorContains(t, err, `"worst": choose from [best paper]`)
	assert.ErrorContains(t, err, `"median"`)
}
