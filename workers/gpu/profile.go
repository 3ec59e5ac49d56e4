package gpu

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
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Profile makes the served profiles of one partition of users or items, from all their reviews.
// Its result i is bucket i·Partitions + the partition's number.
var Profile = workers.Stage[ProfileArgs, []schemas.Bucket]{Name: "profile", Role: workers.GPU, Version: 1, Run: profile}

// BucketsInPartition keeps a bucket so small that reading one to explain a rating takes no time.
const BucketsInPartition = 8

// ProfileArgs is the input of Profile.
type ProfileArgs struct {
	Side       ratings.Side
	Partitions int
	Evidence   []schemas.Rows[apre.Evidence] // the partition's share of each deal
	Biases     schemas.Rows[schemas.OwnerBias]

	Aspects      []string
	Network      schemas.Value[apre.Network]
	Base         bias.Base
	Effects      schemas.Value[schemas.Effects]
	Placeholders []string
}

func profile(ctx context.Context, job *workers.Job, args ProfileArgs) (_ []schemas.Bucket, err error) {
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

	var profiles [BucketsInPartition][]serve.Profile
	var quotes [BucketsInPartition][]schemas.Quotes
	for _, owner := range owners {
		b := workers.Partition(owner.ID, args.Partitions*BucketsInPartition) / args.Partitions
		profiles[b], quotes[b] = append(profiles[b], *owner.Profile), append(quotes[b], schemas.Quotes{Quotes: owner.Quotes})
	}
	buckets := make([]schemas.Bucket, BucketsInPartition)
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

func (args ProfileArgs) profiler(ctx context.Context, job *workers.Job) (*apre.Profiler, error) {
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

func (args ProfileArgs) evidence(ctx context.Context, job *workers.Job) (all []apre.Evidence, err error) {
	for _, blob := range args.Evidence {
		evidence, err := store.LoadRows(ctx, job.Store, blob)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(evidence, func(e apre.Evidence) bool {
			_, anonymous := slices.BinarySearch(args.Placeholders, e.User)
			return anonymous && args.Side == ratings.User
		})...)
	}
	return all, nil
}
