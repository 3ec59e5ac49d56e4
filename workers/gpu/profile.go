package gpu

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/impact"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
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
	Evidence   []schemas.Rows[apre.Evidence] // the partition's share of each shard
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
	listed, err := args.Biases.Load(ctx, job.Store)
	if err != nil {
		return nil, err
	}
	biases := map[string]bias.Bias{}
	for _, owner := range listed {
		biases[owner.ID] = owner.Bias
	}

	var profiles [BucketsInPartition][]serve.Profile
	var quotes [BucketsInPartition][]schemas.Quotes
	for _, id := range slices.Sorted(maps.Keys(evidence)) {
		slices.SortFunc(evidence[id], func(a, b apre.Evidence) int { return strings.Compare(a.ReviewID, b.ReviewID) })
		owner, err := profiler.Profile(id, biases[id], evidence[id])
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		b := workers.Partition(id, args.Partitions*BucketsInPartition) / args.Partitions
		profiles[b], quotes[b] = append(profiles[b], *owner.Profile), append(quotes[b], schemas.Quotes{Quotes: owner.Quotes})
	}

	buckets := make([]schemas.Bucket, BucketsInPartition)
	for b := range buckets {
		if buckets[b].Profiles, err = schemas.SaveRows(ctx, job.Store, profiles[b]); err != nil {
			return nil, err
		}
		if buckets[b].Quotes, err = schemas.SaveRows(ctx, job.Store, quotes[b]); err != nil {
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
	priced, err := args.Effects.Load(ctx, job.Store)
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

// evidence returns each owner's reviews.
func (args ProfileArgs) evidence(ctx context.Context, job *workers.Job) (map[string][]apre.Evidence, error) {
	byOwner := map[string][]apre.Evidence{}
	for _, blob := range args.Evidence {
		evidence, err := blob.Load(ctx, job.Store)
		if err != nil {
			return nil, err
		}
		for _, e := range evidence {
			if _, anonymous := slices.BinarySearch(args.Placeholders, e.User); args.Side == ratings.Item || !anonymous {
				byOwner[e.ID(args.Side)] = append(byOwner[e.ID(args.Side)], e)
			}
		}
	}
	return byOwner, nil
}
