package ingest

import (
	"context"
	"slices"

	"aspectmill/schemas"
)

// identity settles which rows are reviews, and gives each its id:
//
//   - A review id names one review. Of its versions the latest wins.
//   - A column named just "id" may hold a product's id or a row number. A value counts as a review
//     id only if it occurs once, or always with the same user and item.
//   - Failing an id, rows with the same user, item, time and text are one review. All others are
//     reviews of their own, named by their content and numbered.
//
// Each rule compares only rows that share something. So rows pass through up to four piles, and no
// more than a group of them need be in memory.
type identity struct {
	corpus    *corpus
	shards    *shardSet
	appending bool

	byRepeat  pile // sent rows with no sure id
	byID      pile
	byContent pile // rows to be numbered, and those whose ids look as if they had been
	twins     pile // with --append: reviews that may be one, under a stored id and a new one
}

// admit takes a row of a file, or of a shard.
func (x *identity) admit(row *entry) {
	switch {
	case row.sent() && x.resent(row) && !x.shards.hadLive(row.Version):
		x.corpus.reject(row, row.ID, overtaken)
	case row.sent() && row.Repeat != schemas.Hash{} && (row.ID == "" || row.WeakID):
		x.byRepeat.add(row.Repeat[:], row)
	default:
		x.await(row)
	}
}

// A file that is left in a folder of additions must not undo each deletion the night after.
const overtaken = "sent before, and since replaced or deleted"

func (x *identity) resent(row *entry) bool {
	return x.appending && x.corpus.sources[row.file].unchanged
}

// await puts a row with those that may claim the same id.
func (x *identity) await(row *entry) {
	if row.ID == "" {
		x.byContent.add([]byte(contentStem(row.Content)), row)
	} else {
		x.byID.add([]byte(row.ID), row)
	}
}

// settle tells the corpus what has become of each id, once all rows are in.
func (x *identity) settle(ctx context.Context) error {
	for _, rule := range []struct {
		pile  *pile
		apply func([]entry)
	}{
		{&x.byRepeat, func(rows []entry) { x.await(x.keepLatest(rows, "repeats")) }},
		{&x.byID, x.name},
		{&x.byContent, x.number},
		{&x.twins, x.mergeTwins},
	} {
		if err := rule.pile.drain(ctx, func(rows []entry) error { rule.apply(rows); return nil }); err != nil {
			return err
		}
	}
	return nil
}

func (x *identity) close() {
	for _, p := range []*pile{&x.byRepeat, &x.byID, &x.byContent, &x.twins} {
		p.Close()
	}
}

// keepLatest rejects all but the latest of some rows. It returns nil if there are none.
func (x *identity) keepLatest(rows []entry, reason string) (latest *entry) {
	for i := range rows {
		if latest == nil || compareVersions(&rows[i].Key, &latest.Key) > 0 {
			latest = &rows[i]
		}
	}
	for i := range rows {
		if &rows[i] != latest {
			x.corpus.reject(&rows[i], rows[i].ID, "duplicate: "+reason+" "+x.corpus.where(latest))
		}
	}
	return latest
}

// name finds which of the rows that were sent under one id may claim it.
func (x *identity) name(rows []entry) {
	id := rows[0].ID
	stored, sent := byOrigin(rows)
	var carried *entry
	if x.appending {
		carried = x.shards.liveAmong(stored)
	}
	sent = slices.DeleteFunc(sent, func(row entry) bool {
		gone := carried == nil && !row.WeakID && x.resent(&row)
		if gone {
			x.corpus.reject(&row, id, overtaken)
		}
		return gone
	})
	if !oneReview(sent, carried) {
		sent = slices.DeleteFunc(sent, func(row entry) bool {
			if row.WeakID {
				row.ID = ""
				x.await(&row)
			}
			return row.WeakID
		})
	}
	if stem, numbered := stemOf(id); numbered {
		for _, row := range slices.Concat(stored, sent) {
			x.byContent.add([]byte(stem), &row)
		}
	} else {
		x.replace(stored, sent)
	}
}

// oneReview reports whether rows are known to be versions of one review, and of the carried one if there is one.
func oneReview(rows []entry, carried *entry) bool {
	if carried == nil && len(rows) > 0 {
		carried = &rows[0]
	}
	return !slices.ContainsFunc(rows, func(row entry) bool {
		return row.Content != carried.Content && (row.Owner != carried.Owner || row.Owner == schemas.Hash{})
	})
}

// number gives ids to the rows of one content that have none.
func (x *identity) number(rows []entry) {
	var unnamed []*entry
	taken := map[string]bool{} // an earlier export of ours may be among the inputs
	for i := range rows {
		if row := &rows[i]; row.ID == "" {
			unnamed = append(unnamed, row)
		} else if row.sent() {
			taken[row.ID] = true
		}
	}
	slices.SortStableFunc(unnamed, func(a, b *entry) int {
		switch {
		case x.resent(a) == x.resent(b):
			return compareVersions(&a.Key, &b.Key)
		case x.resent(a): // it has had its number
			return -1
		}
		return 1
	})
	n := 0
	for _, row := range unnamed {
		for row.ID == "" || taken[row.ID] {
			n++
			row.ID = contentID(row.Content, n)
		}
	}

	slices.SortStableFunc(rows, compareIDs)
	for start, end := 0, 1; end <= len(rows); end++ {
		if end == len(rows) || rows[end].ID != rows[start].ID {
			x.replace(byOrigin(rows[start:end]))
			start = end
		}
	}
}

// replace sets the latest row sent under an id, if any, against what is stored under it. With --append, a review stays
// unless it is sent again, with times that do not say that the new row is older.
func (x *identity) replace(stored, claims []entry) {
	sent := x.keepLatest(claims, "another version of its id is at")
	before, now := x.shards.liveAmong(stored), sent
	if before == nil && sent != nil && x.resent(sent) {
		x.corpus.reject(sent, sent.ID, overtaken)
		return
	}
	if x.appending && before != nil && (sent == nil || compareTimes(&sent.Key, &before.Key) < 0) {
		x.corpus.reject(sent, before.ID, "duplicate: the corpus has a later version of its id")
		now = before
	}
	if now != nil && now.sent() {
		if i := slices.IndexFunc(stored, func(row entry) bool { return row.Version == now.Version }); i >= 0 {
			now.row = stored[i].row
		}
	}
	if x.appending && now != nil && (before == nil || before == now) && mayRepeat(&now.Key) {
		x.twins.add(now.Repeat[:], now)
	} else {
		x.corpus.record(before, now)
	}
}

// mayRepeat reports whether a review is known by its user, item, time and text, for want of a sure id.
func mayRepeat(key *schemas.Key) bool {
	return key.Repeat != schemas.Hash{} && (key.WeakID || key.ID == contentID(key.Content, 1))
}

// mergeTwins keeps one of a stored review and a new one that repeats it: the new one, if it is an edit.
func (x *identity) mergeTwins(rows []entry) {
	stored, sent := byOrigin(rows)
	for i := range max(len(stored), len(sent)) {
		switch {
		case i >= len(sent):
			x.corpus.record(&stored[i], &stored[i])
		case i >= len(stored):
			x.corpus.record(nil, &sent[i])
		case sent[i].Version != stored[i].Version && compareTimes(&sent[i].Key, &stored[i].Key) >= 0:
			x.corpus.record(&stored[i], nil)
			x.corpus.record(nil, &sent[i])
		default:
			x.corpus.reject(&sent[i], stored[i].ID, "duplicate: repeats a review in the corpus")
			x.corpus.record(&stored[i], &stored[i])
		}
	}
}
