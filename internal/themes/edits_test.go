package themes

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/statements"
)

func parse(t *testing.T, format string, args ...any) Edits {
	t.Helper()
	edits, err := ParseEdits(fmt.Appendf(nil, format, args...))
	require.NoError(t, err)
	return edits
}

func assigned(a *Assigner, s Statement) string {
	id, _ := a.Assign(s)
	for _, theme := range a.Themes {
		if theme.ID == id {
			return theme.Name
		}
	}
	return id
}

func TestParseEdits(t *testing.T) {
	assert.Equal(t, Edits{
		{Name: "Hard to cancel", Kind: statements.Problem},
		{Name: "Dark mode", Kind: statements.Request, Like: list{"night theme"}, NotReviews: list{"007", "R1"}},
		{ID: "012345", Hide: true},
	}, parse(t, "- Hard to  cancel\n- {name: Dark mode, kind: request, like: night theme, not_reviews: [007, R1]}\n- {id: 012345, hide: true}"))
	assert.Empty(t, parse(t, "# nothing yet"))
}

func TestParseEditsErrors(t *testing.T) {
	for file, want := range map[string]string{
		"name: Late":                                           "line 1: the file must be a list",
		"- name: Late\n- name: A\n  likes: [b]":                `line 2: unknown key "likes"`,
		"- like: [late]":                                       "give a name",
		"- {name: A, kind: verdict}":                           `kind "verdict": use problem`,
		"- {name: A, like: {b: c}}":                            "are lists of text",
		"- {name: A, like: ['']}":                              "has no words",
		"- Late\n- late":                                       `line 2: "late" is on line 1 too`,
		"- {id: a, hide: true, merge_into: b}":                 "not both",
		"- {id: a, merge_into: a}":                             "circle",
		"- {id: a, merge_into: B}\n- {name: B, merge_into: a}": "circle",
		"- A\n---\n- B":                                        "keep one list",
	} {
		_, err := ParseEdits([]byte(file))
		assert.ErrorContains(t, err, want, file)
	}
}

func TestOwnThemes(t *testing.T) {
	m := Fit(problems("r", dear, late), Model{})
	a := m.Assigner(parse(t, `
- Too expensive
- name: Charged after cancelling
  like: [I cancelled and was billed again]
  unlike: [I cancelled because it was dull]
  not_reviews: [R1]`))
	billed := problem("They kept charging me after I cancelled")
	assert.Equal(t, "Charged after cancelling", assigned(a, billed))
	assert.Equal(t, "Too expensive", assigned(a, problem(dear[0])), "an own theme comes before a found one")
	assert.Equal(t, themeOf(t, m, late[0]).Name, assigned(a, problem(late[0])))
	assert.Empty(t, assigned(a, problem("I cancelled because it was so dull")))
	billed.ReviewID = "R1"
	assert.Empty(t, assigned(a, billed))
}

func TestCorrections(t *testing.T) {
	m := Fit(problems("r", dear, late, rude, crashes), Model{})
	id := func(texts []string) string { return themeOf(t, m, texts[0]).ID }
	edits := parse(t, "- {id: %s, name: Service}\n- {id: %s, merge_into: %[1]s}\n- {id: %[3]s, hide: true}\n- {id: %s, merge_into: lost}\n- {id: gone, hide: true}\n- Leaks",
		id(rude), id(late), id(dear), id(crashes))
	a := m.Assigner(edits)
	assert.Equal(t, "Service", assigned(a, problem(rude[0])))
	assert.Equal(t, "Service", assigned(a, problem(late[0])))
	assert.Empty(t, assigned(a, problem(dear[0])))
	assert.Equal(t, themeOf(t, m, crashes[0]).Name, assigned(a, problem(crashes[0])))
	assert.Len(t, a.Themes, 3)
	assert.Equal(t, []string{`no theme has the id "gone"`, fmt.Sprintf(`%q cannot be merged into "lost": there is no such theme`, id(crashes))}, a.Ignored)

	written, err := a.Used.YAML()
	require.NoError(t, err)
	assert.Equal(t, a.Themes, m.Assigner(parse(t, "%s", written)).Themes)
}

func FuzzParseEdits(f *testing.F) {
	f.Add("- name: Late\n  like: [it came late]\n  not_reviews: [1]\n- {id: a00000, merge_into: Late}\n- Rude")
	f.Add("- &a {id: b, hide: true}\n- *a")
	m := Model{Themes: []Theme{{ID: "a00000", Kind: statements.Problem, Name: "Dear", Centre: Frame{}.place(problem(dear[0]).Vector)}}}
	f.Fuzz(func(t *testing.T, file string) {
		edits, err := ParseEdits([]byte(file))
		if err != nil {
			return
		}
		a := m.Assigner(edits)
		a.Assign(problem(dear[0]))
		written, err := a.Used.YAML()
		require.NoError(t, err)
		assert.Equal(t, a.Themes, m.Assigner(parse(t, "%s", written)).Themes)
	})
}
