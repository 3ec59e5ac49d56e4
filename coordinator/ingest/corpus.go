package ingest

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"aspectmill/internal/platform/spill"
	"aspectmill/schemas"
)

// corpus accounts for every input row, and for how the reviews have changed since the last run.
type corpus struct {
	shards  *shardSet
	sources []*source
	deleted map[string]bool // the ids to delete; true once found

	rejects table[schemas.Reject]
	delta   table[schemas.DeltaRow]
	counts  schemas.RowCounts
	rated   int
	latest  int64 // the time of the latest review
	future  int64 // a time after this is a typo, which must not move the present

	turnover spill.Groups // a move for each review that is no longer, or not yet, under the same id; by content
	// Of the last run's reviews: all, those that have gone, and those that have gone unasked. One that only has another id has not.
	before, gone, lost int
}

// The moves.
const (
	left    byte = iota
	dropped      // left, and its id has gone unasked
	came
	arrived // came, under a new id
	moves
)

func newCorpus(shards *shardSet, w *writes, deleted []string) *corpus {
	c := &corpus{
		shards: shards, deleted: map[string]bool{},
		latest: micros(time.Time{}), future: micros(time.Now().AddDate(0, 0, 1)),
		rejects: table[schemas.Reject]{name: schemas.Rejects, writes: w, order: func(a, b schemas.Reject) int {
			return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
		}},
		delta: table[schemas.DeltaRow]{name: schemas.Delta, writes: w, order: func(a, b schemas.DeltaRow) int {
			return strings.Compare(a.ReviewID, b.ReviewID)
		}},
	}
	for _, id := range deleted {
		c.deleted[id] = false
	}
	return c
}

// reject lists a row as not taken, if there is one and it was sent in this run.
func (c *corpus) reject(row *entry, id, reason string) {
	if row != nil && row.sent() {
		c.rejects.add(schemas.Reject{File: c.sources[row.file].Name, Line: int(row.Line), Reason: reason, Excerpt: id})
	}
}

func (c *corpus) where(row *entry) string {
	return fmt.Sprintf("%s, line %d", c.sources[row.file].Name, row.Line)
}

// record takes what one id named in the last run, and names now. Either may be nil.
func (c *corpus) record(before, now *entry) {
	either := cmp.Or(now, before)
	if either == nil {
		return
	}
	_, asked := c.deleted[either.ID]
	if asked && now != nil {
		c.reject(now, now.ID, "listed in --delete")
		c.deleted[now.ID], now = true, nil
	}
	note := func(change string, count *int) {
		c.delta.add(schemas.DeltaRow{ReviewID: either.ID, Change: change})
		*count++
	}
	switch {
	case before == nil && now != nil:
		note("added", &c.counts.Added)
	case before != nil && now == nil:
		note("removed", &c.counts.Removed)
	case before != nil && before.Version != now.Version:
		note("changed", &c.counts.Changed)
	}
	if before != nil {
		c.before++
	}
	if c.shards.earlier > 0 && (before == nil || now == nil || before.Content != now.Content) {
		c.turnOver(before, now, asked)
	}
	if now != nil {
		c.keep(now)
	}
}

func (c *corpus) turnOver(before, now *entry, asked bool) {
	switch {
	case before != nil && now == nil && !asked:
		c.turnover.Add(before.Content[:], []byte{dropped})
	case before != nil:
		c.turnover.Add(before.Content[:], []byte{left})
	}
	switch {
	case now != nil && before == nil:
		c.turnover.Add(now.Content[:], []byte{arrived})
	case now != nil:
		c.turnover.Add(now.Content[:], []byte{came})
	}
}

func (c *corpus) keep(review *entry) {
	c.shards.markLive(review)
	c.counts.Reviews++
	if review.Rated {
		c.rated++
	}
	if review.Time < c.future {
		c.latest = max(c.latest, review.Time)
	}
}

func (c *corpus) countLosses(ctx context.Context) error {
	return c.turnover.Drain(ctx, func(records [][]byte) error {
		var n [moves]int
		for _, move := range records {
			n[move[0]]++
		}
		c.gone += max(n[left]+n[dropped]-n[came]-n[arrived], 0)
		c.lost += max(n[dropped]-n[arrived], 0)
		return nil
	})
}

func (c *corpus) unknownDeletions() (unknown int) {
	for _, found := range c.deleted {
		if !found {
			unknown++
		}
	}
	return unknown
}

func (c *corpus) lastDay() time.Time {
	if c.latest == micros(time.Time{}) {
		return time.Time{}
	}
	return time.UnixMicro(c.latest).UTC().Truncate(24 * time.Hour)
}
