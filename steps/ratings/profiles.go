package ratings

import (
	"context"
	"errors"
	"slices"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/impact"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/platform/store"
	"aspectmill/results/predictor"
	"aspectmill/schemas"
	"aspectmill/steps/pairs"
	"aspectmill/steps/plan"
	"aspectmill/workers"
)

// profilesStage makes the served profiles of one partition of users or items, from all their reviews.
// Its result i is bucket i·Partitions + the partition's number.
var profilesStage = workers.Stage[profilesArgs, []predictor.Bucket]{Name: "ratings.build-profiles", Role: workers.GPU, Version: 1 + apre.Version, Run: buildProfiles}

// bucketsInPartition keeps a bucket so small that reading one to explain a rating takes no time.
const bucketsInPartition = 8

type profilesArgs struct {
	Side       ratings.Side
	Partitions int
	Evidence   plan.Partition[apre.Evidence]
	Biases     schemas.Rows[ownerBias]

	Aspects      []string
	Network      schemas.Value[apre.Network]
	Base         bias.Base
	Effects      schemas.Value[pairs.Effects]
	Placeholders []string
}

func buildProfiles(ctx context.Context, job *workers.Job, args profilesArgs) (_ []predictor.Bucket, err error) {
	profiler, err := args.profiler(ctx, job)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, profiler.Close()) }()
	evidence, err := args.evidence(ctx, job)
	if err != nil {
		return nil, err
	}
	listed, err := store.LoadRows(ctx, job.Store, args.Biases)
	if err != nil {
		return nil, err
	}
	biases := map[string]bias.Bias{}
	for _, owner := range listed {
		biases[owner.ID] = owner.Bias
	}
	owners, err := profiler.Profiles(ctx, evidence, biases)
	if err != nil {
		return nil, err
	}

	var profiles [bucketsInPartition][]serve.Profile
	var quotes [bucketsInPartition][]predictor.Quotes
	for _, owner := range owners {
		b := schemas.Partition(owner.ID, args.Partitions*bucketsInPartition) / args.Partitions
		profiles[b], quotes[b] = append(profiles[b], *owner.Profile), append(quotes[b], predictor.Quotes{Quotes: owner.Quotes})
	}
	buckets := make([]predictor.Bucket, bucketsInPartition)
	for b := range buckets {
		if buckets[b].Profiles, err = store.SaveRows(ctx, job.Store, profiles[b]); err != nil {
			return nil, err
		}
		if buckets[b].Quotes, err = store.SaveRows(ctx, job.Store, quotes[b]); err != nil {
			return nil, err
		}
	}
	return buckets, nil
}

func (args profilesArgs) profiler(ctx context.Context, job *workers.Job) (*apre.Profiler, error) {
	network, err := workers.Shared(ctx, job, "network", args.Network)
	if err != nil {
		return nil, err
	}
	priced, err := store.LoadValue(ctx, job.Store, args.Effects)
	if err != nil {
		return nil, err
	}
	effects := make([]impact.Aspect, len(args.Aspects))
	for i, name := range args.Aspects {
		if !serve.IsWhole(name) {
			effects[i] = priced.Aspects[name]
		}
	}
	rt, err := job.Runtime(ctx)
	if err != nil {
		return nil, err
	}
	return apre.NewProfiler(rt, network, args.Side, args.Base, effects)
}

func (args profilesArgs) evidence(ctx context.Context, job *workers.Job) (all []apre.Evidence, err error) {
	err = args.Evidence.Each(ctx, job.Store, func(e apre.Evidence) {
		if _, anonymous := slices.BinarySearch(args.Placeholders, e.User); !anonymous || args.Side != ratings.User {
			all = append(all, e)
		}
	})
	return all, err
}
