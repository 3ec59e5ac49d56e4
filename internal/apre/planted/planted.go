// Package planted generates reviews whose causes are known, to test that APRE finds them.
//
// Each user cares about two of six aspects and writes of those. Each item is good or bad at each.
// A rating is three stars, plus or minus one for each aspect that its user cares about, and some noise.
package planted

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Aspects are what the users may care about.
var Aspects = []string{"battery", "keyboard", "price", "screen", "sound", "strap"}

var words = map[int][]string{
	+1: {"great", "excellent", "superb", "wonderful", "fantastic"},
	-1: {"terrible", "awful", "poor", "horrible", "disappointing"},
}

// Review is a generated review. Its text has a sentence "The ASPECT is WORD." for each of the user's cares.
type Review struct {
	ID     string  `json:"review_id"`
	User   string  `json:"user_id"`
	Item   string  `json:"item_id"`
	Rating float64 `json:"rating"`
	Text   string  `json:"text"`
}

// Corpus is the reviews and the truth behind them.
type Corpus struct {
	Reviews []Review
	Cares   map[string][]int // by user: indices into Aspects
	Quality map[string][]int // by item and aspect: +1 or -1
}

// New generates perUser reviews for each user, each of another item.
func New(seed uint64, users, items, perUser int) Corpus {
	random := rand.New(rand.NewPCG(seed, 0))
	c := Corpus{Cares: map[string][]int{}, Quality: map[string][]int{}}
	for i := range items {
		for range Aspects {
			c.Quality[Item(i)] = append(c.Quality[Item(i)], 2*random.IntN(2)-1)
		}
	}
	for u := range users {
		user := User(u)
		c.Cares[user] = random.Perm(len(Aspects))[:2]
		for _, i := range random.Perm(items)[:perUser] {
			stars, item := 3, Item(i)
			var sentences []string
			for _, aspect := range c.Cares[user] {
				quality := c.Quality[item][aspect]
				stars += quality
				sentences = append(sentences, fmt.Sprintf("The %s is %s.", Aspects[aspect], words[quality][random.IntN(len(words[quality]))]))
			}
			if random.IntN(5) == 0 {
				stars = min(max(stars+2*random.IntN(2)-1, 1), 5)
			}
			c.Reviews = append(c.Reviews, Review{user + "/" + item, user, item, float64(stars), strings.Join(sentences, " ")})
		}
	}
	return c
}

// User returns the id of the user with that number.
func User(number int) string { return fmt.Sprint("user", number) }

// Item returns the id of the item with that number.
func Item(number int) string { return fmt.Sprint("item", number) }
