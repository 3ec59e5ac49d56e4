package resolve

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/cespare/xxhash/v2"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/steps/shard"
	"aspectmill/workers"
)

// tableWriter writes a shard's part of several tables, and hashes each review's rows in all of them.
type tableWriter struct {
	ctx    context.Context
	job    *workers.Job
	rows   []*shard.Row
	keep   []string
	hashes []xxhash.Digest // one for each of rows
	parts  []schemas.Part
	err    error
}

func newTableWriter(ctx context.Context, job *workers.Job, rows []*shard.Row, keep []string) *tableWriter {
	w := &tableWriter{ctx: ctx, job: job, rows: rows, keep: keep, hashes: make([]xxhash.Digest, len(rows))}
	for i, row := range rows {
		w.hashes[i].Reset()
		w.hash(i, [][]string{keep, row.Kept})
	}
	return w
}

func (w *tableWriter) hash(review int, value any) {
	w.err = cmp.Or(w.err, json.NewEncoder(&w.hashes[review]).Encode(value))
}

func addTable[T any](w *tableWriter, table schemas.Table[T], rowsOf func(*shard.Row) []T) {
	var all []T
	var reviews []*shard.Row // of each of all
	for i, review := range w.rows {
		for _, row := range rowsOf(review) {
			all, reviews = append(all, row), append(reviews, review)
			w.hash(i, &all[len(all)-1])
		}
	}
	kept := store.KeptColumns(table, w.keep, func(i int) []string { return reviews[i].Kept })
	part, err := store.SavePart(w.ctx, w.job.Store, table, all, kept...)
	w.parts, w.err = append(w.parts, part), cmp.Or(w.err, err)
}

func (w *tableWriter) finish() ([]schemas.Part, schemas.Rows[schemas.Fingerprint], error) {
	fingerprints := make([]schemas.Fingerprint, len(w.rows))
	for i, row := range w.rows {
		fingerprints[i] = schemas.Fingerprint{ReviewID: row.ReviewID, Hash: w.hashes[i].Sum64()}
	}
	saved, err := store.SaveRows(w.ctx, w.job.Store, fingerprints)
	return w.parts, saved, cmp.Or(w.err, err)
}
