package ratings

import (
	"context"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/ratings"
	"aspectmill/steps/plan"
	"aspectmill/steps/shard"
	"aspectmill/workers"
)

// biasesStage fits the served biases, on every rating.
var biasesStage = workers.Stage[biasesArgs, fittedBiases]{
	Name: "ratings.fit-biases", Role: workers.CPU, Version: 1 + apre.Version,
	Reads: []workers.AnyColumn{shard.Facts, shard.TextStars}, Run: fitBiases,
}

type biasesArgs struct {
	plan.Input
	Rules      ratings.Rules
	Targets    int // the most ratings to learn the corrections from
	Partitions int
}

type fittedBiases struct {
	Base         bias.Base
	Biases       [2]plan.Partitioned[ownerBias] // by side
	Placeholders []string
}

// ownerBias is a user's or an item's bias, on its way to the task that makes its profile.
type ownerBias struct {
	ID string
	bias.Bias
}

func fitBiases(ctx context.Context, job *workers.Job, args biasesArgs) (result fittedBiases, err error) {
	table, err := loadTable(ctx, job, args.Shards, args.Rules)
	if err != nil {
		return result, err
	}
	rows := table.Known(ratings.All)
	blend, _ := bias.FitBlend(table, ratings.All, rows[:min(len(rows), args.Targets)])
	result.Base, result.Placeholders = blend.Base, table.Placeholders()
	for _, side := range ratings.Sides {
		owners := make(plan.Partitioner[ownerBias], args.Partitions)
		for owner, id := range table.IDs[side] {
			owners.Add(id, ownerBias{id, blend.Biases[side][owner]})
		}
		if result.Biases[side], err = owners.Save(ctx, job); err != nil {
			return result, err
		}
	}
	return result, nil
}
