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
		repeatsItems := n >= 50 && n >= 2*len(itemsOf(byUser[user]))
		dwarfsOthers := n >= 500 && n >= len(t.Rows)/20 && n >= 20*sorted[(len(sorted)-1)/2]
		named := slices.Contains(listed, id) || slices.Contains(anonymousNames, strings.ToLower(strings.TrimSpace(id)))
		t.Placeholder[user] = repeatsItems || dwarfsOthers || named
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
