package match

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
)

type review struct {
	user, item, text string
	liked            bool
}

// shop is some reviews taken through every step, as one partition. A test may add to its profiles before it ranks.
type shop struct {
	profiles map[string]*serve.Profile // of users and of items
	users    map[string]*User
	items    map[Key]*Item
	ids      map[Key]string
	visits   []*Visit
}

const tone, battery, whole = 0, 1, 2

func newShop(reviews []review) shop {
	s := shop{map[string]*serve.Profile{}, map[string]*User{}, map[Key]*Item{}, map[Key]string{}, nil}
	var itemIDs, userIDs []string
	words, picks := map[string][]Word{}, map[string][]Pick{}
	for _, r := range reviews {
		if s.profiles[r.item] == nil {
			s.profiles[r.item], itemIDs = &serve.Profile{ID: r.item}, append(itemIDs, r.item)
			s.items[KeyOf(r.item)], s.ids[KeyOf(r.item)] = &Item{}, r.item
		}
		if s.profiles[r.user] == nil {
			s.profiles[r.user], userIDs = &serve.Profile{ID: r.user}, append(userIDs, r.user)
		}
		s.profiles[r.item].Reviews++
		s.profiles[r.user].Reviews++
		s.profiles[r.user].Reviewed = append(s.profiles[r.user].Reviewed, r.item)
		words[r.item], picks[r.user] = AppendWords(words[r.item], r.text), append(picks[r.user], Pick{Item: KeyOf(r.item), Liked: r.liked})
	}
	var byItem [][]Word
	for _, id := range itemIDs {
		byItem = append(byItem, words[id])
	}
	v, terms := NewVocabulary(byItem), map[string][]Terms{}
	for _, r := range reviews {
		own := v.Terms(AppendWords(nil, r.text))
		terms[r.user], terms[r.item] = append(terms[r.user], own), append(terms[r.item], own)
	}
	sketcher, catalogue, visits := NewSketcher(v), NewCatalogue(v), map[Key][]*Visit{}
	for _, id := range userIDs {
		slices.Sort(s.profiles[id].Reviewed)
		s.users[id] = &User{Taste: NewTaste(picks[id], sketcher.User(terms[id]))}
		s.visits = append(s.visits, &Visit{Taste: s.users[id].Taste})
		for _, key := range s.users[id].Items() {
			visits[key] = append(visits[key], s.visits[len(s.visits)-1])
		}
	}
	v.FindUsual(s.visits)
	var cards []Card
	for _, id := range itemIDs {
		cards = append(cards, Card{KeyOf(id), s.profiles[id].Reviews, sketcher.Item(terms[id])})
		catalogue.Add(cards[len(cards)-1])
	}
	catalogue.Seal()
	linker := NewLinker(v, catalogue)
	for _, card := range cards {
		linker.Link(s.items[card.Key], card, visits[card.Key], len(visits[card.Key]))
	}
	return s
}

func (s shop) ranker() *Ranker {
	var items []Listing
	for key, id := range s.ids {
		items = append(items, Listing{Profile: s.profiles[id], Item: s.items[key]})
	}
	apre := &serve.Model{Aspects: []string{"tone", "battery", "ItemTok"}}
	apre.Base.Scale = ratings.Scale{Min: 1, Max: 5}
	model := Model{Weights: guess, Leaders: NewLeaders(items, len(apre.Aspects)), Themes: []ThemeName{{ThemeOf("t1", true), "t1", "Dies in a day"}}}
	return NewRanker(model, apre, func(key Key) Listing { return Listing{s.profiles[s.ids[key]], s.items[key]} })
}

func (s shop) recommend(user string, top int) (list []Recommendation) {
	r := s.ranker()
	for i, c := range r.Rank(s.profiles[user], s.users[user], top) {
		list = append(list, r.Justify(c, i+1, nil, nil))
	}
	return list
}

func (s shop) reasons(t *testing.T, user, item string) (texts []string) {
	list := s.recommend(user, 100)
	i := slices.IndexFunc(list, func(r Recommendation) bool { return r.Item == item })
	require.GreaterOrEqual(t, i, 0, "%s is not offered", item)
	for _, reason := range list[i].Reasons {
		texts = append(texts, fmt.Sprintf("%s: %s; counted %t", reason.Kind, reason.Text, reason.Counted))
	}
	return texts
}

// crowd has so many users each review the items.
func crowd(name string, users int, liked bool, items ...string) (reviews []review) {
	for user := range users {
		for _, item := range items {
			reviews = append(reviews, review{user: fmt.Sprint(name, user), item: item, liked: liked})
		}
	}
	return reviews
}

func TestPeopleWhoTakesThreePeople(t *testing.T) {
	s := newShop(slices.Concat(
		crowd("a", 3, true, "tuner", "capo"), crowd("b", 2, true, "tuner", "strap"), crowd("c", 4, false, "tuner", "cable"),
		crowd("fan", 1, true, "tuner"), crowd("critic", 1, false, "tuner"),
	))
	assert.Contains(t, s.reasons(t, "fan0", "capo"), "together: 3 people who liked tuner, as you did, liked this; counted true")
	assert.Contains(t, s.reasons(t, "fan0", "cable"), "together: 4 people who reviewed tuner, as you did, also reviewed this; counted true")
	assert.Contains(t, s.reasons(t, "critic0", "capo"), "together: 3 people who reviewed tuner, as you did, also reviewed this; counted true")
	assert.NotContains(t, strings.Join(s.reasons(t, "fan0", "strap"), "\n"), "people who")
}

func TestAUsersOwnAspectsRankAndExplain(t *testing.T) {
	s := newShop(slices.Concat(crowd("a", 34, true, "warm"), crowd("b", 34, true, "flat"), crowd("c", 34, true, "mixed"), crowd("me", 1, true, "old")))
	trait := func(aspect, mentions, praise, complaints int32) serve.Trait {
		return serve.Trait{Aspect: aspect, Tally: serve.Tally{Mentions: mentions, Praise: praise, Complaints: complaints}}
	}
	s.profiles["me0"].Aspects = []serve.Trait{trait(tone, 3, 3, 0), trait(battery, 1, 0, 1), trait(whole, 9, 9, 0)}
	s.profiles["warm"].Aspects = []serve.Trait{trait(tone, 34, 31, 1)}
	s.profiles["flat"].Aspects = []serve.Trait{trait(battery, 10, 2, 8), trait(whole, 34, 34, 0)}
	s.profiles["mixed"].Aspects = []serve.Trait{trait(battery, 12, 9, 3)}
	s.users["me0"].Themes, s.items[KeyOf("flat")].Themes = Themes{{ThemeOf("t1", true), 1}}, Themes{{ThemeOf("t1", true), 6}}

	list := s.recommend("me0", 3)
	assert.Equal(t, []string{"warm", "mixed", "flat"}, []string{list[0].Item, list[1].Item, list[2].Item})
	assert.Contains(t, s.reasons(t, "me0", "warm"), "aspect: you often write of tone, and its reviews praise that in 31 of 34 mentions; counted true")
	assert.Subset(t, s.reasons(t, "me0", "flat"), []string{
		"aspect: you complained of battery, and its reviews criticise that in 8 of 10 mentions; counted true",
		"theme: 6 of its 34 reviews raise what you have raised elsewhere: the theme “Dies in a day”; counted true",
	})
	assert.Contains(t, s.reasons(t, "me0", "mixed"), "aspect: you complained of battery, and its reviews criticise that in 3 of 12 mentions; counted false",
		"most praise it, so it lost nothing in the rank")
	assert.NotContains(t, fmt.Sprint(list), "ItemTok")
}

func TestAnItemWithOneReviewIsOfferedByItsWords(t *testing.T) {
	reviews := []review{
		{"me", "banjo", "Bright banjo with a resonator and a fifth string.", true},
		{"other", "new banjo", "The resonator of this banjo rings, as does the fifth string.", true},
	}
	for i := range 300 {
		reviews = append(reviews, review{fmt.Sprint("u", i), fmt.Sprint("cable", i/2), fmt.Sprint("A cable with a plug, of the kind k", i/6), true})
	}
	best := newShop(reviews).recommend("me", 1)[0]
	assert.Equal(t, "new banjo", best.Item)
	assert.Equal(t, Reason{Kind: "alike", Text: "its reviews read like those of banjo, which you liked", Counted: true, Source: "banjo"}, best.Reasons[0])
}

func TestANewUserGetsWhatIsPopularAndWellLiked(t *testing.T) {
	s := newShop(slices.Concat(crowd("a", 50, true, "loved"), crowd("b", 55, false, "loathed"), crowd("c", 2, true, "obscure")))
	s.profiles["loved"].Bias.Offset, s.profiles["loathed"].Bias.Offset, s.profiles["obscure"].Bias.Offset = 0.3, -1.5, 0.4
	s.profiles["new"], s.users["new"] = &serve.Profile{ID: "new"}, &User{}
	best := s.recommend("new", 1)[0]
	assert.Equal(t, "loved", best.Item)
	assert.True(t, best.Cold)
}

// clubs are users who review and write of their own club's items, and a few of anyone's.
func clubs(random *rand.Rand, users, items int) (known []review, held map[string][]Key) {
	const count = 10
	held = map[string][]Key{}
	for u := range users {
		user, seen := fmt.Sprint("user", u), map[int]bool{}
		for len(seen) < 7 {
			item := random.IntN(items)
			if random.IntN(4) > 0 {
				item += u%count - item%count
			}
			if seen[item] {
				continue
			}
			if seen[item] = true; len(seen) <= 2 {
				held[user] = append(held[user], KeyOf(fmt.Sprint("item", item)))
			} else {
				known = append(known, review{user, fmt.Sprint("item", item), fmt.Sprint("club", u%count, " word", random.IntN(200)), true})
			}
		}
	}
	return known, held
}

func TestTheLearntBlendBeatsItsBaselines(t *testing.T) {
	known, held := clubs(rand.New(rand.NewPCG(1, 1)), 400, 300)
	s := newShop(known)
	var trials []Trial
	for u := range len(held) {
		user := fmt.Sprint("user", u)
		trials = append(trials, Trial{s.profiles[user], s.users[user], held[user][:1], held[user][1:]})
	}
	outcome := s.ranker().Learn(trials, s.visits)
	assert.Equal(t, 400, outcome.Users)
	assert.Greater(t, outcome.Neighbours.NDCG, 2*outcome.Popularity.NDCG)
	assert.Greater(t, outcome.Match.NDCG, 1.1*outcome.Neighbours.NDCG)
	assert.Less(t, outcome.Weights[popular]+outcome.Weights[regular], guess[popular]+guess[regular], "within a club every item is as likely")
	assert.Equal(t, Outcome{Weights: guess}, s.ranker().Learn(nil, nil))
}

func TestFitFindsTheWeightsThatChose(t *testing.T) {
	random, truth := rand.New(rand.NewPCG(2, 2)), Signals{popular: 1.2, rating: 0.7, together: -1, aspects: 2}
	choices := make([]choice, 3000)
	for c := range choices {
		signals, utility := make([]Signals, 10), make([]float64, 10)
		for i := range signals {
			for _, s := range []int{popular, rating, together, aspects} {
				signals[i][s] = float32(random.NormFloat64()) / 2
			}
			utility[i] = float64(signals[i].dot(&truth)) - float64(log1p(float32(random.ExpFloat64())-1)) // Gumbel noise makes it a softmax
		}
		choices[c] = choice{signals, []int{slices.Index(utility, slices.Max(utility))}}
	}
	weights := fit(choices)
	assert.Zero(t, weights[together], "no signal counts against its plain sense")
	assert.Equal(t, guess[audience], weights[audience], "nor moves without evidence")
	for _, s := range []int{popular, rating, aspects} {
		assert.InDelta(t, truth[s], weights[s], 0.2, SignalNames[s])
	}
}

func TestScoreIsNDCGAndRecall(t *testing.T) {
	var s Score
	s.add([]Key{1, 2, 3}, []Key{3, 9}, 1)
	assert.InDelta(t, 0.5/(1+0.6309), s.NDCG, 1e-4)
	assert.Equal(t, 0.5, s.Recall)
}

func busyShop(picks int) shop {
	reviews := crowd("other", 3, true, "item1", "unseen")
	for i := range picks {
		reviews = append(reviews, review{user: "busy", item: fmt.Sprint("item", i), liked: true})
	}
	return newShop(reviews)
}

func TestABusyUserAddsBoundedWorkAndIsOfferedNothingItHas(t *testing.T) {
	s := busyShop(5000)
	assert.Len(t, s.users["busy"].Items(), mostPicks)
	list := s.recommend("busy", 10)
	require.Len(t, list, 1)
	assert.Equal(t, "unseen", list[0].Item)
}

func TestOnlyTheLatestPicksCount(t *testing.T) {
	picks := make([]Pick, mostPicks+1)
	for i := range picks {
		picks[i] = Pick{Item: Key(i), Time: int64(i)}
	}
	assert.NotContains(t, NewTaste(picks, nil).Others, Key(0))
}

func TestLeadersMergeAsIfFoundTogether(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	items := make([]Listing, 1500)
	for i := range items {
		items[i].Item = &Item{Regulars: random.Int32N(50)}
		items[i].Profile = &serve.Profile{ID: fmt.Sprint(i), Reviews: random.Int32N(50), Aspects: []serve.Trait{{Tally: serve.Tally{Praise: random.Int32N(9)}}}}
	}
	var merged Leaders
	merged.Merge(NewLeaders(items[700:], 1))
	merged.Merge(NewLeaders(items[:700], 1))
	assert.Equal(t, NewLeaders(items, 1), merged)
}

func BenchmarkBusyUser(b *testing.B) {
	for _, picks := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(picks), func(b *testing.B) {
			for b.Loop() {
				busyShop(picks).recommend("busy", 10)
			}
		})
	}
}

func BenchmarkRankAndJustify(b *testing.B) {
	known, held := clubs(rand.New(rand.NewPCG(1, 1)), 20_000, 2000)
	s := newShop(known)
	r, n := s.ranker(), 0
	for b.Loop() {
		user := fmt.Sprint("user", n%len(held))
		for i, c := range r.Rank(s.profiles[user], s.users[user], Top) {
			r.Justify(c, i+1, nil, nil)
		}
		n++
	}
}

func TestASketchsProductTakesEveryTerm(t *testing.T) {
	weights := &[mostTerms]float32{1: 2, 7: 4, mostTerms - 1: 8}
	assert.InDelta(t, 1+1+1, pack([]weighted{{1, 0.5}, {mostTerms - 1, 0.125}, {7, 0.25}}, 1).dot(weights), 1e-3)
}
