package ingest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"aspectmill/schemas"
)

// entry is a row that may be a review.
type entry struct {
	*schemas.Key
	from *source // nil for a review that --append carries over
}

func (e entry) reject(id, format string, args ...any) {
	if e.from != nil {
		e.from.superseded = append(e.from.superseded,
			schemas.Reject{File: e.from.Name, Line: int(e.Line), Reason: fmt.Sprintf(format, args...), Excerpt: id})
	}
}

func (e entry) String() string { return fmt.Sprintf("%s, line %d", e.from.Name, e.Line) }

// corpus is the live reviews, by id.
type corpus struct{ reviews map[string]entry }

// identify settles which rows are reviews, and gives each its id:
//
//   - A review id names one review. Of its versions the latest wins.
//   - A column named just "id" may hold a product's id or a row number. A value counts as a review
//     id only if it occurs once, or always with the same user and item.
//   - Failing an id, rows with the same user, item, time and text are one review. All others are
//     reviews of their own, named by their content and numbered.
func identify(sources []*source, before map[string]*schemas.Key, appending bool) corpus {
	var rows []entry
	for _, source := range sources {
		for i := range source.keys {
			rows = append(rows, entry{&source.keys[i], source})
		}
	}
	var carried map[string]*schemas.Key
	if appending {
		carried, rows = before, dropOvertaken(rows, before)
	}
	rows = keepLatest(rows, "repeats", func(e entry) (schemas.Hash, bool) {
		return e.Repeat, e.Repeat != schemas.Hash{} && (e.ID == "" || e.WeakID)
	})
	doubtful := doubtfulIDs(rows, carried)
	named := func(e entry) (string, bool) { return e.ID, e.ID != "" && (!e.WeakID || !doubtful[e.ID]) }
	rows = keepLatest(rows, "another version of its id is at", named)

	c := corpus{make(map[string]entry, len(rows))}
	var unnamed []entry
	for _, row := range rows {
		if id, ok := named(row); ok {
			c.reviews[id] = row
		} else {
			unnamed = append(unnamed, row)
		}
	}
	slices.SortStableFunc(unnamed, func(a, b entry) int {
		if a.Content != b.Content {
			return bytes.Compare(a.Content[:], b.Content[:])
		}
		return compareVersions(a.Key, b.Key)
	})
	for i, n := 0, 0; i < len(unnamed); i++ {
		if i > 0 && unnamed[i].Content != unnamed[i-1].Content {
			n = 0
		}
		for taken := true; taken; { // an earlier export of ours may be among the inputs
			n++
			_, taken = c.reviews[contentID(unnamed[i].Content, n)]
		}
		c.reviews[contentID(unnamed[i].Content, n)] = unnamed[i]
	}
	c.carry(carried)
	return c
}

// dropOvertaken rejects the rows of unchanged files that the corpus no longer has. Else a file that
// is left in a folder of additions would undo each deletion the night after.
func dropOvertaken(rows []entry, before map[string]*schemas.Key) []entry {
	live := make(map[schemas.Hash]bool, len(before))
	for _, key := range before {
		live[key.Version] = true
	}
	return slices.DeleteFunc(rows, func(row entry) bool {
		stays := live[row.Version] && (row.ID == "" || row.WeakID || before[row.ID] != nil)
		if stays || !row.from.unchanged {
			return false
		}
		row.reject(row.ID, "sent before, and since replaced or deleted")
		return true
	})
}

// keepLatest rejects all but the latest row of each group.
func keepLatest[K comparable](rows []entry, reason string, groupOf func(entry) (K, bool)) []entry {
	latest := map[K]entry{}
	for _, row := range rows {
		if group, ok := groupOf(row); ok {
			if rival, seen := latest[group]; !seen || compareVersions(row.Key, rival.Key) > 0 {
				latest[group] = row
			}
		}
	}
	return slices.DeleteFunc(rows, func(row entry) bool {
		group, ok := groupOf(row)
		if ok = ok && latest[group] != row; ok {
			row.reject(row.ID, "duplicate: %s %s", reason, latest[group])
		}
		return ok
	})
}

// doubtfulIDs returns the ids shared by rows that are not known to be one review.
func doubtfulIDs(rows []entry, carried map[string]*schemas.Key) map[string]bool {
	doubtful := map[string]bool{}
	if !slices.ContainsFunc(rows, func(row entry) bool { return row.WeakID }) {
		return doubtful
	}
	first := map[string]*schemas.Key{}
	for _, row := range rows {
		for _, other := range []*schemas.Key{first[row.ID], carried[row.ID]} {
			if other != nil && other.Content != row.Content && (other.Owner != row.Owner || row.Owner == schemas.Hash{}) {
				doubtful[row.ID] = true
			}
		}
		first[row.ID] = row.Key
	}
	return doubtful
}

// carry adds the reviews of the last run. A new row replaces one unless its times say that it is older.
func (c corpus) carry(before map[string]*schemas.Key) {
	if len(before) == 0 {
		return
	}
	repeats := map[schemas.Hash]string{} // the new ids that may be another name for a stored review
	for id, row := range c.reviews {
		if before[id] == nil && mayRepeat(id, row.Key) {
			repeats[row.Repeat] = id
		}
	}
	for id, stored := range before {
		row, sent := c.reviews[id]
		if sent && compareTimes(row.Key, stored) >= 0 {
			continue
		}
		row.reject(id, "duplicate: the corpus has a later version of its id")
		if twin, found := repeats[stored.Repeat]; found && mayRepeat(id, stored) {
			delete(repeats, stored.Repeat)
			if row = c.reviews[twin]; row.Version != stored.Version && compareTimes(row.Key, stored) >= 0 {
				continue
			}
			row.reject(id, "duplicate: repeats a review in the corpus")
			delete(c.reviews, twin)
		}
		c.reviews[id] = entry{Key: stored}
	}
}

// mayRepeat reports whether a review is known by its user, item, time and text, for want of a sure id.
func mayRepeat(id string, key *schemas.Key) bool {
	return key.Repeat != schemas.Hash{} && (key.WeakID || id == contentID(key.Content, 1))
}

// remove takes reviews out, and returns how many of the ids it did not know.
func (c corpus) remove(ids []string) (unknown int) {
	for _, id := range ids {
		row, known := c.reviews[id]
		if !known {
			unknown++
		}
		row.reject(id, "listed in --delete")
		delete(c.reviews, id)
	}
	return unknown
}

// lost counts the reviews that have gone unasked. One that only has another id now has not.
func (c corpus) lost(before map[string]*schemas.Key, deleted []string) (lost int) {
	asked := map[string]bool{}
	for _, id := range deleted {
		asked[id] = true
	}
	gone := map[schemas.Hash]int{}
	for id, key := range before {
		if _, stays := c.reviews[id]; !stays && !asked[id] {
			gone[key.Content]++
			lost++
		}
	}
	for id, row := range c.reviews {
		if gone[row.Content] > 0 && before[id] == nil {
			gone[row.Content]--
			lost--
		}
	}
	return lost
}

// replaces reports whether most of the reviews before have gone, whatever became of their ids.
func (c corpus) replaces(before map[string]*schemas.Key) bool {
	unmatched := make(map[schemas.Hash]int, len(before))
	for _, key := range before {
		unmatched[key.Content]++
	}
	stayed := 0
	for _, row := range c.reviews {
		if unmatched[row.Content] > 0 {
			unmatched[row.Content]--
			stayed++
		}
	}
	return 2*stayed < len(before)
}

func (c corpus) delta(before map[string]*schemas.Key, counts *schemas.RowCounts) (delta []schemas.DeltaRow) {
	note := func(id, change string, count *int) {
		delta = append(delta, schemas.DeltaRow{ReviewID: id, Change: change})
		*count++
	}
	for id, row := range c.reviews {
		if old := before[id]; old == nil {
			note(id, "added", &counts.Added)
		} else if old.Version != row.Version {
			note(id, "changed", &counts.Changed)
		}
	}
	for id := range before {
		if _, stays := c.reviews[id]; !stays {
			note(id, "removed", &counts.Removed)
		}
	}
	slices.SortFunc(delta, func(a, b schemas.DeltaRow) int { return strings.Compare(a.ReviewID, b.ReviewID) })
	return delta
}
