package coordinator

import (
	"context"

	"aspectmill/schemas"
	"aspectmill/workers/cpu"
)

func (r *run) parse(ctx context.Context) ([]schemas.Shard, error) {
	sealed := r.corpus.Catalog.Shards
	parsed, err := each(ctx, r, cpu.Parse, sealed, func(shard schemas.SealedShard) cpu.ParseArgs { return cpu.ParseArgs{Reviews: shard.Reviews} })
	if err != nil {
		return nil, err
	}
	shards := make([]schemas.Shard, len(sealed))
	for i, shard := range sealed {
		shards[i] = schemas.Shard{Reviews: shard.Reviews, Parses: parsed[i].Parses, Findings: parsed[i].Findings, Dead: shard.Dead, Copies: shard.Copies}
	}
	return shards, nil
}

// listReviews publishes the reviews table, which every run has.
func (r *run) listReviews(ctx context.Context) error {
	shards, err := r.parsed()
	if err != nil {
		return err
	}
	lists, err := each(ctx, r, cpu.List, shards, func(shard schemas.Shard) cpu.ListArgs {
		return cpu.ListArgs{Shard: shard, Keep: r.corpus.Catalog.Keep}
	})
	for _, list := range lists {
		r.addParts(list.Reviews)
		r.record(func(m *schemas.Manifest) { m.Rows.NotEnglish += list.NotEnglish })
	}
	return err
}
