package ratings

import (
	"context"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/report"
	"aspectmill/results/predictor"
	"aspectmill/schemas"
	"aspectmill/steps/pairs"
	"aspectmill/steps/plan"
	"aspectmill/steps/shard"
	"aspectmill/workers"
	"aspectmill/workers/dispatch"
)

// Serve publishes the biases and profiles of every user and item. They rest on all the reviews, held-out ones too.
func (s Step) Serve(ctx context.Context, shards []schemas.Shard, trained Trained, counted pairs.Counted) (done plan.Done, err error) {
	if !s.Wants(plan.Ratings) {
		return done, nil
	}
	n, stage := s.Partitions(), partitionStage
	if trained.Trusted {
		stage = stage.AlsoReading(shard.Vectors)
	}
	groups, err := plan.OnGroups(ctx, s.Run, stage, shards, partitionArgs{Known: trained.Known, Partitions: n})
	if err != nil {
		return done, err
	}
	biases, err := plan.OnAll(ctx, s.Run, biasesStage, shards, biasesArgs{Rules: s.Settings.Rules, Targets: s.Settings.Network.Targets, Partitions: n})
	if err != nil {
		return done, err
	}
	s.record(func(figures *schemas.Ratings) { figures.Placeholders = biases.Placeholders })
	known, err := store.LoadValue(ctx, s.Store, trained.Known)
	if err != nil {
		return done, err
	}
	network, err := store.LoadValue(ctx, s.Store, trained.Network)
	if err != nil {
		return done, err
	}

	var args []profilesArgs
	for _, side := range ratings.Sides {
		for p, evidence := range plan.ByPartition(s.Run, groups, func(g groupEvidence) plan.Partitioned[apre.Evidence] { return g[side] }) {
			args = append(args, profilesArgs{
				Side: side, Partitions: n, Evidence: evidence, Biases: biases.Biases[side][p],
				Aspects: known.Names, Network: trained.Network, Base: biases.Base, Effects: counted.Effects, Placeholders: biases.Placeholders,
			})
		}
	}
	partitions, err := dispatch.All(ctx, s.Dispatcher, profilesStage, args)
	if err != nil {
		return done, err
	}
	served := predictor.Served{Model: serve.Model{Aspects: known.Names, Base: biases.Base, Heads: network.Heads(), Placeholders: biases.Placeholders}}
	for _, side := range ratings.Sides {
		for b := range n * bucketsInPartition {
			served.Buckets[side] = append(served.Buckets[side], partitions[int(side)*n+b%n][b/n])
		}
	}
	index, err := store.SaveValue(ctx, s.Store, served)
	s.AddFile(schemas.ServedKey, schemas.Blob(index))
	return done, err
}

// partitionStage partitions the evidence in some shards by user and by item.
var partitionStage = workers.Stage[partitionArgs, groupEvidence]{
	Name: "ratings.partition-evidence", Role: workers.CPU, Version: 1 + apre.Version + report.Version,
	Reads: []workers.AnyColumn{shard.Facts, shard.Pairs, shard.Quotes}, Run: partitionEvidence,
}

type partitionArgs struct {
	plan.Input
	Known      schemas.Value[knownAspects]
	Partitions int
}

type groupEvidence [2]plan.Partitioned[apre.Evidence] // by side

func partitionEvidence(ctx context.Context, job *workers.Job, args partitionArgs) (result groupEvidence, err error) {
	known, err := workers.Shared(ctx, job, "known aspects", args.Known)
	if err != nil {
		return result, err
	}
	users, items := make(plan.Partitioner[apre.Evidence], args.Partitions), make(plan.Partitioner[apre.Evidence], args.Partitions)
	err = shard.Each(ctx, job, args.Shards, func(row *shard.Row) {
		if row.ItemID == "" {
			return
		}
		evidence := known.evidence(row)
		if items.Add(row.ItemID, evidence); row.UserID != "" {
			users.Add(row.UserID, evidence)
		}
	})
	if err == nil {
		result[ratings.User], err = users.Save(ctx, job)
	}
	if err == nil {
		result[ratings.Item], err = items.Save(ctx, job)
	}
	return result, err
}
