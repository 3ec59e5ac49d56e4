package plan

import (
	"context"
	"maps"
	"slices"

	"aspectmill/schemas"
	"aspectmill/workers"
	"aspectmill/workers/dispatch"
)

// Input is embedded in the arguments of a stage that reads shards. The functions below fill it in.
type Input struct{ Shards []schemas.Shard }

func (in *Input) input() *Input { return in }

// readsShards is satisfied by a pointer to arguments that embed Input.
type readsShards[Args any] interface {
	*Args
	input() *Input
}

// One runs a stage once.
func One[Args, Result any](ctx context.Context, r *Run, stage workers.Stage[Args, Result], args Args) (Result, error) {
	return first(dispatch.All(ctx, r.Dispatcher, stage, []Args{args}))
}

// OnAll runs a stage once, on all the shards.
func OnAll[Args, Result any, P readsShards[Args]](ctx context.Context, r *Run, stage workers.Stage[Args, Result], shards []schemas.Shard, args Args) (Result, error) {
	return first(onBatches[Args, Result, P](ctx, r, stage, [][]schemas.Shard{shards}, args))
}

// OnGroups runs a cheap stage on a few shards at a time. That leaves fewer counts to merge, and keeps
// the blob that a task writes for each partition about as large as a shard.
func OnGroups[Args, Result any, P readsShards[Args]](ctx context.Context, r *Run, stage workers.Stage[Args, Result], shards []schemas.Shard, args Args) ([]Result, error) {
	const mostReviews = 1 << 18 // a task may hold something of each
	size := max(4, min(2*r.Partitions(), mostReviews/max(r.Corpus.ShardRows, 1)))
	return onBatches[Args, Result, P](ctx, r, stage, slices.Collect(slices.Chunk(shards, size)), args)
}

// OnEach runs a stage on each shard.
func OnEach[Args, Result any, P readsShards[Args]](ctx context.Context, r *Run, stage workers.Stage[Args, Result], shards []schemas.Shard, args Args) ([]Result, error) {
	return onBatches[Args, Result, P](ctx, r, stage, slices.Collect(slices.Chunk(shards, 1)), args)
}

// AddColumns runs a stage on each shard, and returns the shards with the columns that it made.
func AddColumns[Args any, P readsShards[Args]](ctx context.Context, r *Run, stage workers.Stage[Args, schemas.Columns], shards []schemas.Shard, args Args) ([]schemas.Shard, error) {
	made, err := OnEach[Args, schemas.Columns, P](ctx, r, stage, shards, args)
	return WithColumns(shards, made), err
}

// WithColumns returns a copy of shards, each with some more columns.
func WithColumns(shards []schemas.Shard, columns []schemas.Columns) []schemas.Shard {
	shards = slices.Clone(shards)
	for i, more := range columns {
		shards[i].Columns = maps.Clone(shards[i].Columns)
		maps.Copy(shards[i].Columns, more)
	}
	return shards
}

func onBatches[Args, Result any, P readsShards[Args]](ctx context.Context, r *Run, stage workers.Stage[Args, Result], batches [][]schemas.Shard, args Args) ([]Result, error) {
	all := slices.Repeat([]Args{args}, len(batches))
	for i, batch := range batches {
		P(&all[i]).input().Shards = stage.Narrow(batch)
	}
	return dispatch.All(ctx, r.Dispatcher, stage, all)
}

// Each runs a stage once for each of the inputs, with the arguments that argsFor gives.
func Each[In, Args, Result any](ctx context.Context, r *Run, stage workers.Stage[Args, Result], inputs []In, argsFor func(In) Args) ([]Result, error) {
	return dispatch.All(ctx, r.Dispatcher, stage, Collect(inputs, argsFor))
}

// Collect returns a value taken from each of some results.
func Collect[Result, T any](results []Result, take func(Result) T) []T {
	values := make([]T, len(results))
	for i, result := range results {
		values[i] = take(result)
	}
	return values
}

func first[Result any](results []Result, err error) (result Result, _ error) {
	if err != nil {
		return result, err
	}
	return results[0], nil
}
