package workers

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"aspectmill/internal/text"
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
	parses, err := shard.Parses.Load(ctx, j.Store)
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
	outlines, err := schemas.Rows[outline](shard.Parses).Load(ctx, j.Store)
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
	reviews, err := shard.Reviews.Load(ctx, j.Store)
	if err != nil {
		return nil, err
	}
	findings, err := shard.Findings.Load(ctx, j.Store)
	if err != nil {
		return nil, err
	}
	live := make([]int, 0, len(reviews))
	for i := range reviews {
		if _, dead := slices.BinarySearch(shard.Dead, int32(i)); !dead {
			live = append(live, i)
		}
	}
	slices.SortFunc(live, func(a, b int) int { return strings.Compare(reviews[a].ReviewID, reviews[b].ReviewID) })
	rows := make([]Row, 0, len(live))
	for _, i := range live {
		row := Row{ShardRow: reviews[i], Index: i}
		_, row.Copy = slices.BinarySearch(shard.Copies, int32(i))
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

// Sample takes a value from the live rows whose ids have the lowest hashes, until their sizes
// reach the budget, and returns them in hash order. A size of 0 leaves a row out. The sample does
// not depend on how the corpus is sharded, and it changes little when the corpus does.
func Sample[T any](ctx context.Context, job *Job, shards []schemas.Shard, budget int, take func(*Row) (value T, size int)) ([]T, error) {
	type drawn struct {
		hash  uint64
		size  int
		value T
	}
	var sample []drawn
	cutoff := ^uint64(0)
	for _, shard := range shards {
		rows, err := job.Live(ctx, shard)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if hash := Hash(row.ReviewID); hash <= cutoff {
				if value, size := take(&row); size > 0 {
					sample = append(sample, drawn{hash, size, value})
				}
			}
		}
		slices.SortFunc(sample, func(a, b drawn) int { return cmp.Compare(a.hash, b.hash) })
		for i, total := 0, 0; i < len(sample); i++ {
			if total += sample[i].size; total >= budget {
				sample, cutoff = slices.Delete(sample, i+1, len(sample)), sample[i].hash
			}
		}
	}
	values := make([]T, len(sample))
	for i, d := range sample {
		values[i] = d.value
	}
	return values, nil
}
