package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"aspectmill/schemas"
	"aspectmill/workers"
	"aspectmill/workers/cpu"
	"aspectmill/workers/dispatch"
	"aspectmill/workers/gpu"
)

// plan is what the steps share. Each part is made when a step first asks for it, and once, so a
// step simply asks for what it needs and the order of the stages follows.
type plan struct {
	parsed  func() ([]schemas.Shard, error) // with the rules' findings
	mined   func() ([]schemas.Shard, error) // with the chosen extractor's findings
	aspects func() (cpu.FitResult, error)   // the corpus's terms and aspects
	sorted  func() (sorting, error)         // the shards with their categories

	encoders func() (gpu.Encoders, error)
	adapted  func() (gpu.AdaptResult, error) // APRE's token layers
	encoded  func() (encoding, error)
	effects  func() (schemas.Value[schemas.Effects], error) // what praise and complaints are worth in stars
}

// steps runs the chosen steps side by side, so that one's single tasks overlap with another's many.
func (r *run) steps(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	r.plan = plan{
		parsed:   once(ctx, r.parse),
		mined:    sync.OnceValues(r.mine),
		aspects:  once(ctx, r.fitAspects),
		sorted:   once(ctx, r.sort),
		encoders: once(ctx, r.storeEncoders),
		adapted:  once(ctx, r.adapt),
		encoded:  once(ctx, r.encode),
		effects:  once(ctx, r.fitEffects),
	}
	steps := map[string]func(context.Context) error{
		PairsStep:      r.pairs,
		CategoriesStep: r.categories,
		RatingsStep:    r.ratings,
	}

	start := func(step func(context.Context) error) {
		group.Go(func() error {
			if err := step(ctx); !errors.Is(err, dispatch.ErrNotDone) {
				return err
			}
			return nil
		})
	}
	start(r.listReviews)
	for name, step := range steps {
		if r.wants(name) {
			start(step)
		}
	}
	return group.Wait()
}

func once[T any](ctx context.Context, make func(context.Context) (T, error)) func() (T, error) {
	return sync.OnceValues(func() (T, error) { return make(ctx) })
}

// skip leaves out a step that the input does not allow. That is an error if the user named it.
func (r *run) skip(step, reason string) error {
	if slices.Contains(r.Steps, step) {
		return schemas.InputError{Err: fmt.Errorf("cannot do %s: %s; leave it out of --steps", step, reason)}
	}
	r.record(func(m *schemas.Manifest) { m.Skipped[step] = reason })
	return nil
}

// partitions is how many tasks share the work on items or on users. It doubles as the corpus
// grows, so that it is the same on most nights.
func (r *run) partitions() int {
	const reviewsPerPartition, most = 32_000, 256
	n := 1
	for n < most && n*reviewsPerPartition < r.corpus.Counts.Reviews {
		n *= 2
	}
	return n
}

// grouped cuts shards into the groups that the cheap stages take. The counts of a group are hardly larger
// than those of one shard, and its share of each partition is about a shard's worth, not a sliver.
func grouped[T any](r *run, shards []T) [][]T {
	return slices.Collect(slices.Chunk(shards, max(4, r.partitions())))
}

// each runs a stage once for each of the inputs, with the arguments that argsFor gives.
func each[Input, Args, Result any](ctx context.Context, r *run, stage workers.Stage[Args, Result], inputs []Input, argsFor func(Input) Args) ([]Result, error) {
	args := make([]Args, len(inputs))
	for i, input := range inputs {
		args[i] = argsFor(input)
	}
	return dispatch.All(ctx, r.Dispatcher, stage, args)
}

// one runs a stage once.
func one[Args, Result any](ctx context.Context, r *run, stage workers.Stage[Args, Result], args Args) (result Result, err error) {
	results, err := dispatch.All(ctx, r.Dispatcher, stage, []Args{args})
	if err != nil {
		return result, err
	}
	return results[0], nil
}

// merge adds up counts in a tree of tasks, so that no one worker reads them all.
func merge[T any](ctx context.Context, r *run, stage cpu.MergeStage[T], counts []schemas.Value[T]) (_ schemas.Value[T], err error) {
	const fanIn = 32
	for len(counts) > 1 {
		groups := slices.Collect(slices.Chunk(counts, fanIn))
		counts, err = each(ctx, r, stage, groups, func(group []schemas.Value[T]) cpu.MergeArgs[T] { return cpu.MergeArgs[T]{Counts: group} })
		if err != nil {
			return "", err
		}
	}
	if len(counts) == 0 {
		return "", nil
	}
	return counts[0], nil
}
