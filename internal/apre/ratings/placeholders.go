package ratings

import (
	"slices"
	"strings"
)

// anonymousNames are what sites write where the reviewer gave no name.
var anonymousNames = []string{
	"", "anonymous", "anon", "guest", "unknown", "n/a", "none", "null", "deleted", "[deleted]",
	"amazon customer", "kindle customer", "a customer", "a google user", "a tripadvisor member",
}

// IsPlaceholder reports whether a user id stands for "anonymous": a usual name for that, or one of those listed.
func IsPlaceholder(id string, listed []string) bool {
	name := strings.TrimSpace(id)
	return slices.Contains(listed, id) || slices.ContainsFunc(anonymousNames, func(usual string) bool {
		return len(usual) == len(name) && strings.EqualFold(usual, name)
	})
}

// fewestOfCrowd is the fewest reviews that can be too many for one person.
const fewestOfCrowd = 50

// IsCrowd reports whether one id's reviews, of so many items, are too many for one person, given those of all users and of the median one.
func IsCrowd(reviews, items, all, median int) bool {
	repeatsItems := reviews >= fewestOfCrowd && reviews >= 2*items
	dwarfsOthers := reviews >= 10*fewestOfCrowd && reviews >= all/20 && reviews >= 20*median
	return repeatsItems || dwarfsOthers
}

// Crowds is what it takes to tell a placeholder from a person.
type Crowds struct {
	Listed      []string
	All, Median int // reviews: by all users, and by the median one
}

// Has reports whether an id with so many reviews, of so many items, stands for "anonymous".
func (c Crowds) Has(id string, reviews, items int) bool {
	return IsPlaceholder(id, c.Listed) || IsCrowd(reviews, items, c.All, c.Median)
}

// findPlaceholders marks the ids that cannot be one person. It looks at ids only, never at stars or text.
func (t *Table) findPlaceholders(byUser [][]*Row, listed []string) {
	users := t.IDs[User]
	reviews := make([]int, len(users))
	for user, rows := range byUser {
		reviews[user] = len(rows)
	}
	t.Placeholder, t.Regular = make([]bool, len(users)), make([]bool, len(users))
	if len(users) > 0 {
		t.Crowds = Crowds{listed, len(t.Rows), slices.Sorted(slices.Values(reviews))[(len(users)-1)/2]}
	}
	for user, id := range users {
		items := len(itemsOf(byUser[user]))
		t.Placeholder[user] = t.Crowds.Has(id, reviews[user], items)
		t.Regular[user] = items > 1 && !t.Placeholder[user]
	}
}
