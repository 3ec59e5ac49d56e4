package cpu

import (
	"context"

	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/ratings"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Biases fits the served biases, on every rating.
var Biases = workers.Stage[BiasesArgs, BiasesResult]{Name: "biases", Role: workers.CPU, Version: 2, Run: fitBiases}

// BiasesArgs is the input of Biases.
type BiasesArgs struct {
	Shards     []schemas.Distilled
	Rules      ratings.Rules
	Targets    int // the most ratings to learn the corrections from
	Partitions int
}

// BiasesResult is the output of Biases.
type BiasesResult struct {
	Base         bias.Base
	Biases       [2][]schemas.Rows[schemas.OwnerBias] // by side and partition
	Placeholders []string
}

func fitBiases(ctx context.Context, job *workers.Job, args BiasesArgs) (result BiasesResult, err error) {
	table, err := job.Table(ctx, args.Shards, args.Rules)
	if err != nil {
		return result, err
	}
	rows := table.Known(ratings.All)
	blend, _ := bias.FitBlend(table, ratings.All, rows[:min(len(rows), args.Targets)])
	result.Base, result.Placeholders = blend.Base, table.Placeholders()
	for _, side := range ratings.Sides {
		dealt := make([][]schemas.OwnerBias, args.Partitions)
		for owner, id := range table.IDs[side] {
			p := workers.Partition(id, args.Partitions)
			dealt[p] = append(dealt[p], schemas.OwnerBias{ID: id, Bias: blend.Biases[side][owner]})
		}
		if result.Biases[side], err = savePartitions(ctx, job, dealt); err != nil {
			return result, err
		}
	}
	return result, nil
}
