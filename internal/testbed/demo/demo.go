// Package demo makes up the reviews of a headphone shop, for `aspectmill demo` and for tests.
//
// The truth is planted. Each item is good or bad at each aspect; each user cares about two aspects,
// writes mostly of those and rates by them. In the last two months the best seller's battery goes bad.
// Some reviews add a problem, a request or praise that has no opinion word, and in the last week a new problem appears.
package demo

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// Size is how many reviews the demo has.
const Size = 4000

// The planted change: from FaultFrom on, the reviews of FaultyItem complain of its battery.
const FaultyItem = "HP-0001"

// FaultFrom is when FaultyItem starts to fail.
var FaultFrom = lastDay.AddDate(0, -2, 0)

// NewProblemFrom is when a firmware update starts to leave headphones dead.
var NewProblemFrom = lastDay.AddDate(0, 0, -7)

var (
	lastDay  = time.Date(2026, time.July, 1, 0, 0, 0, 0, time.UTC) // exclusive
	firstDay = lastDay.AddDate(0, -18, 0)
)

// Review is a row of the corpus.
type Review struct {
	ID       string    `json:"review_id"`
	UserID   string    `json:"user_id"`
	ItemID   string    `json:"item_id"`
	ItemName string    `json:"item_name"`
	Brand    string    `json:"brand"`
	Rating   int       `json:"rating"`
	Time     time.Time `json:"time"`
	Title    string    `json:"title"`
	Text     string    `json:"text"`
}

// Write writes n reviews as JSON Lines. The same n and seed always give the same bytes.
func Write(w io.Writer, n int, seed uint64) error {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	for review := range Reviews(n, seed) {
		if err := encoder.Encode(review); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// Reviews yields n reviews, with users and items in proportion. No user reviews an item twice.
func Reviews(n int, seed uint64) iter.Seq[Review] {
	return func(yield func(Review) bool) {
		random, aside := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, 1))
		items := make([]item, max(16, n/110))
		for i := range items {
			items[i] = newItem(random, i)
		}
		for count, users := 0, 1; count < n; users++ {
			u := newUser(random, users)
			for _, i := range purchases(random, len(items), min(7+random.IntN(8), n-count)) {
				count++
				review := u.review(random, aside, &items[i])
				review.ID = fmt.Sprintf("R%07d", count)
				if !yield(review) {
					return
				}
			}
		}
	}
}

// purchases draws n different items, the first ones most often.
func purchases(random *rand.Rand, items, n int) []int {
	var bought []int
	for len(bought) < n {
		if i := int(math.Pow(random.Float64(), 1.7) * float64(items)); !slices.Contains(bought, i) {
			bought = append(bought, i)
		}
	}
	return bought
}

type item struct {
	id, name, brand string
	quality         [len(aspects)]float64 // from about -1, bad, to 1
}

var (
	brands = []string{"Quillon", "Tamber", "Orvane", "Selkie"}
	models = []string{"Drift", "Studio", "Metro", "Trail", "Aria", "Pulse", "Haven", "Echo", "Nomad"}
)

func newItem(random *rand.Rand, i int) item {
	it := item{id: fmt.Sprintf("HP-%04d", i+1), brand: brands[i%len(brands)]}
	it.name = fmt.Sprintf("%s %s %d", it.brand, models[i%len(models)], 2+i/(len(brands)*len(models)))
	for a := range aspects {
		it.quality[a] = -0.9
		if random.Float64() < aspects[a].good {
			it.quality[a] = 0.9
		}
		it.quality[a] += 0.2 * random.NormFloat64()
	}
	if it.id == FaultyItem {
		it.quality[battery] = 1
	}
	return it
}

type user struct {
	id       string
	cares    []int // aspects
	leniency float64
}

func newUser(random *rand.Rand, number int) user {
	u := user{id: fmt.Sprintf("U%05d", number), leniency: 0.25 * random.NormFloat64()}
	for len(u.cares) < 2 {
		if a := random.IntN(len(aspects)); random.Float64() < aspects[a].weight && !slices.Contains(u.cares, a) {
			u.cares = append(u.cares, a)
		}
	}
	return u
}

// verdict is what a reviewer made of one aspect.
type verdict struct {
	aspect  int
	pleased bool
}

// review draws remarks from aside, so that editing them changes no other review.
func (u user) review(random, aside *rand.Rand, it *item) Review {
	when := firstDay.Add(time.Duration(random.Int64N(int64(lastDay.Sub(firstDay))))).Truncate(time.Minute)
	failing := it.id == FaultyItem && !when.Before(FaultFrom)
	topics := slices.Clone(u.cares)
	if failing && !slices.Contains(topics, battery) && random.Float64() < 0.8 {
		topics = append(topics, battery)
	}
	for range random.IntN(3) {
		if a := random.IntN(len(aspects)); !slices.Contains(topics, a) {
			topics = append(topics, a)
		}
	}

	stars := 3.6 + u.leniency + 0.2*random.NormFloat64()
	var verdicts []verdict
	for _, a := range topics {
		pleased := it.quality[a]+0.6*random.NormFloat64() > 0 && (!failing || a != battery)
		effect := aspects[a].weight * 0.3
		if slices.Contains(u.cares, a) {
			effect = 0.45 + aspects[a].weight*0.45
		}
		if !pleased {
			effect *= -1.4 // a fault weighs more than a merit
		}
		stars += effect
		verdicts = append(verdicts, verdict{a, pleased})
	}
	rating := min(max(int(math.Round(stars)), 1), 5)
	title, text := compose(random, verdicts, rating)
	if r := drawRemark(aside, !when.Before(NewProblemFrom)); r != nil {
		if r.stars != 0 {
			rating = max(rating+r.stars, 1)
			title, text = compose(aside, verdicts, rating)
		}
		text += " " + capitalise(pick(aside, r.clauses)) + "."
	}
	return Review{UserID: u.id, ItemID: it.id, ItemName: it.name, Brand: it.brand, Rating: rating, Time: when, Title: title, Text: text}
}
