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

// findPlaceholders marks the ids that cannot be one person. It looks at ids only, never at stars or text.
func (t *Table) findPlaceholders(byUser [][]*Row, listed []string) {
	users := t.IDs[User]
	reviews := make([]int, len(users))
	for user, rows := range byUser {
		reviews[user] = len(rows)
	}
	t.Placeholder = make([]bool, len(users))
	sorted := slices.Sorted(slices.Values(reviews))
	for user, id := range users {
		n := reviews[user]
		t.Placeholder[user] = IsPlaceholder(id, listed) || n >= fewestOfCrowd && IsCrowd(n, len(itemsOf(byUser[user])), len(t.Rows), sorted[(len(sorted)-1)/2])
	}
}

// Placeholders returns the ids that stand for "anonymous", sorted.
func (t *Table) Placeholders() []string {
	var ids []string
	for user, id := range t.IDs[User] {
		if t.Placeholder[user] {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
