package themes

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/viterin/vek/vek32"

	"aspectmill/internal/platform/columnar"
	"aspectmill/internal/statements"
)

var (
	dear = []string{
		"It is not worth the price.", "Not worth the money at all", "Honestly not worth the price", "It's just not worth the cost.",
		"This is way overpriced", "Too expensive for what it is",
	}
	late = []string{
		"The parcel arrived late.", "My order arrived a week late", "It arrived very late", "Delivery was late again",
		"The shipment was delayed for weeks", "It came late",
	}
	rude = []string{
		"The staff were rude.", "Very rude staff", "The receptionist was rude to us", "Staff were rude and unfriendly",
		"The manager was impolite", "Rude employees",
	}
	crashes = []string{
		"The app keeps crashing", "It crashes on launch", "Crashes every time I use it", "It keeps crashing on my phone", "Constant crashes",
		"The app crashes a lot", "It crashed twice today", "Crashing all day", "It force closes and crashes", "App crashes when I tap anything",
	}
)

// problems returns each text as the one statement of a review, whose id starts with prefix.
func problems(prefix string, texts ...[]string) (all []Statement) {
	for i, s := range slices.Concat(texts...) {
		all = append(all, Statement{Text: s, Kind: statements.Problem, Vector: statements.Shipped().Embed(s), ReviewID: fmt.Sprint(prefix, i), ItemID: "item"})
	}
	return all
}

func problem(s string) Statement { return problems("new", []string{s})[0] }

func themeOf(t *testing.T, m Model, s string) Theme {
	t.Helper()
	id, _ := m.Assigner(nil).Assign(problem(s))
	i := slices.IndexFunc(m.Themes, func(theme Theme) bool { return theme.ID == id })
	require.GreaterOrEqual(t, i, 0, "%q has no theme", s)
	return m.Themes[i]
}

func TestFitGivesEachReasonOneTheme(t *testing.T) {
	m := Fit(problems("r", dear, late, rude, []string{"The lid is the wrong shade of green"}), Model{})
	require.Len(t, m.Themes, 3)
	assert.Contains(t, themeOf(t, m, "Poor value for money").Name, "worth the")
	assert.Contains(t, themeOf(t, m, "Mine arrived ten days late").Name, "late")
	assert.Contains(t, strings.ToLower(themeOf(t, m, "Our waiter was so rude").Name), "rude")

	request := problem(dear[0])
	request.Kind = statements.Request
	for _, s := range []Statement{problem("The lid is the wrong shade of green"), request} {
		id, _ := m.Assigner(nil).Assign(s)
		assert.Empty(t, id)
	}
}

func TestClustersWhoseNamesSayTheSameAreOneTheme(t *testing.T) {
	named := func(name, statement string) Theme {
		return Theme{Kind: statements.Problem, Name: name, Centre: Frame{}.embed(statement), Floor: strictFit}
	}
	fresh := []Theme{named("Too expensive", dear[0]), named("Arrived late", late[0]), named("It is too expensive", rude[0])}
	a := Model{Themes: Frame{}.enlist(nil, fresh, map[string]bool{})}.Assigner(nil)
	assert.Len(t, a.Themes, 2)
	assert.Len(t, a.Used, 2)
	assert.Equal(t, "Too expensive", assigned(a, problem(rude[0])))
}

func TestFitIgnoresOrder(t *testing.T) {
	sample := problems("r", dear, late, rude, crashes, dear)
	want := Fit(sample, Model{})
	slices.Reverse(sample)
	assert.Equal(t, want, Fit(sample, Model{}))
}

func TestOneReviewMakesNoTheme(t *testing.T) {
	sample := problems("r", dear)
	for i := range sample {
		sample[i].ReviewID = "only"
	}
	assert.Empty(t, Fit(sample, Model{}).Themes)
	assert.Empty(t, Fit(nil, Model{}).Themes)
	assert.Len(t, Fit(problems("r", late[:2]), Model{}).Themes, 1)
}

func TestVerdictsMakeNoTheme(t *testing.T) {
	assert.Empty(t, Fit(problems("r", []string{"Very disappointed", "I am so disappointed", "Really disappointed with it"}), Model{}).Themes)
}

func TestThemeOfOneSmallItemIsFound(t *testing.T) {
	sample := problems("big", slices.Repeat(slices.Concat(dear, late), 500))
	small := problems("small", rude[:4])
	assert.Len(t, Fit(slices.Concat(sample, small), Model{}).Themes, 2, "four reviews are too few for the corpus")
	for i := range small {
		small[i].ItemID = "small"
	}
	assert.Contains(t, strings.ToLower(themeOf(t, Fit(slices.Concat(sample, small), Model{}), rude[0]).Name), "rude")
}

func TestRefitKeepsIDsAndNames(t *testing.T) {
	first := Fit(problems("a", dear, late, crashes), Model{})
	otherWeights := first
	otherWeights.Space = "other"
	grown := problems("b", slices.Repeat([]string{"Not worth the money"}, 9), dear, late, rude)
	for _, previous := range []Model{first, otherWeights} {
		second := Fit(grown, previous)
		for _, s := range []string{dear[0], late[0]} {
			before, after := themeOf(t, first, s), themeOf(t, second, s)
			assert.Equal(t, []string{before.ID, before.Name}, []string{after.ID, after.Name})
		}
		assert.NotContains(t, first.ids(), themeOf(t, second, rude[0]).ID)
	}
	assert.Equal(t, themeOf(t, first, crashes[0]), themeOf(t, Fit(grown, first), crashes[0]), "a theme that the sample misses stays")
}

func TestNameDoesNotOutliveItsReviews(t *testing.T) {
	sample := problems("r", dear, late, rude[:2])
	first := Fit(sample, Model{})
	named, pair := themeOf(t, first, dear[0]), themeOf(t, first, rude[0])
	assert.Equal(t, first, first.Forget(func(uint64) bool { return false }))

	erased := map[uint64]bool{pair.Sources[0]: true}
	sample = slices.DeleteFunc(sample, func(s Statement) bool {
		if strings.Contains(strings.ToLower(s.Text), strings.ToLower(named.Name)) {
			erased[ReviewHash(s.ReviewID)] = true
		}
		return erased[ReviewHash(s.ReviewID)]
	})
	forgotten := first.Forget(func(review uint64) bool { return erased[review] })
	require.True(t, slices.ContainsFunc(forgotten.Themes, func(theme Theme) bool { return len(theme.Sources) == 0 }))
	renamed := forgotten.Rename(sample)
	assert.Equal(t, named.Centre, themeOf(t, renamed, dear[0]).Centre)
	assert.Equal(t, themeOf(t, first, late[0]), themeOf(t, renamed, late[0]))
	for _, second := range []Model{renamed, Fit(sample, forgotten)} {
		assert.Equal(t, named.ID, themeOf(t, second, dear[0]).ID)
		assert.NotEqual(t, named.Name, themeOf(t, second, dear[0]).Name)
		assert.NotContains(t, second.ids(), pair.ID, "one review is no theme")
		for _, theme := range second.Themes {
			assert.False(t, slices.ContainsFunc(theme.Sources, func(review uint64) bool { return erased[review] }))
		}
	}
}

func TestDiscover(t *testing.T) {
	earlier := problems("old", slices.Repeat(slices.Concat(dear, late, rude), 20))
	m, usual := Fit(earlier, Model{}), problems("usual", dear, dear, late, rude)
	_, found := m.Discover(usual, earlier)
	assert.Empty(t, found)

	recent := slices.Concat(usual, problems("recent", crashes))
	grown, found := m.Discover(recent, earlier)
	require.Len(t, found, 1)
	assert.Contains(t, strings.ToLower(found[0].Name), "crash")
	assert.Equal(t, found[0], themeOf(t, grown, "It has started to crash"))
	_, found = grown.Discover(recent, earlier)
	assert.Empty(t, found, "it is new only once")

	_, found = m.Discover(recent, slices.Concat(earlier, problems("always", slices.Repeat(crashes, 10))))
	assert.Empty(t, found, "what was as common before is not news")
}

func TestLinkEqualsPlainAverageLinkage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var points group
	var plain []group
	for i := range 80 {
		at := make([]float32, statements.Dimensions)
		for j := range 5 {
			at[j] = float32(random.NormFloat64())
		}
		points = append(points, point{&Statement{ReviewID: fmt.Sprint(i)}, normalise(at)})
		plain = append(plain, group{points[i]})
	}
	for {
		a, b, best := 0, 0, float32(0.4)
		for i := range plain {
			for j := range i {
				if s := vek32.Dot(plain[i].sum(), plain[j].sum()) / float32(len(plain[i])*len(plain[j])); s > best {
					a, b, best = i, j, s
				}
			}
		}
		if a == b {
			break
		}
		plain[b] = slices.Concat(plain[a], plain[b])
		plain = slices.Delete(plain, a, a+1)
	}
	describe := func(groups []group) (sets [][]string) {
		for _, g := range groups {
			var ids []string
			for _, p := range g {
				ids = append(ids, p.ReviewID)
			}
			sets = append(sets, slices.Sorted(slices.Values(ids)))
		}
		return sets
	}
	assert.ElementsMatch(t, describe(plain), describe(link(points, 0.4)))
}

func TestModelCanBeStored(t *testing.T) {
	want := []Model{Fit(problems("r", dear, late, rude, crashes, dear), Model{})}
	stored, err := columnar.Encode(want)
	require.NoError(t, err)
	got, err := columnar.Decode[Model](stored)
	require.NoError(t, err)
	assert.Equal(t, want[0].Themes, got[0].Themes)
	assert.Equal(t, want[0].Frames[statements.Problem], got[0].Frames[statements.Problem])
}
