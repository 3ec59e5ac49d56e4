package workers

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

// Row is a review with what its shard holds on it.
type Row struct {
	schemas.ShardRow
	schemas.Parse
	schemas.Findings
	Index int  // in the shard, and in every row-for-row output
	Copy  bool // counts for its item and user, but not in corpus totals
}

// Doc returns one analysed field of the review.
func (r *Row) Doc(field int) text.Doc {
	return text.Doc{Text: r.Field(field), Sentences: r.Sentences[field]}
}

// Live returns a shard's live rows, in review-id order. To save reading its parses or findings,
// leave them out of the shard.
func (j *Job) Live(ctx context.Context, shard schemas.Shard) ([]Row, error) {
	parses, err := store.LoadRows(ctx, j.Store, shard.Parses)
	if err != nil {
		return nil, err
	}
	return j.join(ctx, shard, parses)
}

// Outlined is Live for those who need the sentences' spans, but not their tokens.
func (j *Job) Outlined(ctx context.Context, shard schemas.Shard) ([]Row, error) {
	type outline struct {
		English   bool
		Sentences [schemas.Fields][]text.Span
	}
	outlines, err := store.LoadRows(ctx, j.Store, schemas.Rows[outline](shard.Parses))
	if err != nil {
		return nil, err
	}
	parses := make([]schemas.Parse, len(outlines))
	for i, o := range outlines {
		parses[i].English = o.English
		for field, spans := range o.Sentences {
			parses[i].Sentences[field] = make([]text.Sentence, len(spans))
			for s, span := range spans {
				parses[i].Sentences[field][s].Span = span
			}
		}
	}
	return j.join(ctx, shard, parses)
}

func (j *Job) join(ctx context.Context, shard schemas.Shard, parses []schemas.Parse) ([]Row, error) {
	reviews, err := store.LoadRows(ctx, j.Store, shard.Reviews)
	if err != nil {
		return nil, err
	}
	findings, err := store.LoadRows(ctx, j.Store, shard.Findings)
	if err != nil {
		return nil, err
	}
	live := make([]int, 0, len(reviews))
	for i := range reviews {
		if !shard.Dead.Has(i) {
			live = append(live, i)
		}
	}
	slices.SortFunc(live, func(a, b int) int { return strings.Compare(reviews[a].ReviewID, reviews[b].ReviewID) })
	rows := make([]Row, 0, len(live))
	for _, i := range live {
		row := Row{ShardRow: reviews[i], Index: i, Copy: shard.Copies.Has(i)}
		if len(parses) > 0 {
			row.Parse = parses[i]
		}
		if findings != nil {
			row.Findings = findings[i]
		}
		rows = append(rows, row)
	}
	return rows, ctx.Err()
}

// Hash spreads ids evenly, for samples and partitions.
func Hash(id string) uint64 {
	sum := sha256.Sum256([]byte(id))
	return binary.BigEndian.Uint64(sum[:])
}

// Partition returns which of n partitions an item or a user belongs to.
func Partition(id string, n int) int { return int(Hash(id) % uint64(n)) }
