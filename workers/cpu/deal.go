package cpu

import (
	"context"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Deal deals the live reviews of some shards out by user and by item.
var Deal = workers.Stage[DealArgs, DealResult]{Name: "deal", Role: workers.CPU, Version: 1, Run: deal}

// DealArgs is the input of Deal.
type DealArgs struct {
	Shards     []schemas.Distilled
	Partitions int
}

// DealResult is the output of Deal, by side and partition.
type DealResult [2][]schemas.Rows[apre.Evidence]

func deal(ctx context.Context, job *workers.Job, args DealArgs) (result DealResult, err error) {
	dealt := [2][][]apre.Evidence{make([][]apre.Evidence, args.Partitions), make([][]apre.Evidence, args.Partitions)}
	for _, shard := range args.Shards {
		evidence, err := job.Evidence(ctx, shard)
		if err != nil {
			return result, err
		}
		for _, e := range evidence {
			for _, side := range ratings.Sides {
				if id := e.ID(side); id != "" {
					p := workers.Partition(id, args.Partitions)
					dealt[side][p] = append(dealt[side][p], e)
				}
			}
		}
	}
	for _, side := range ratings.Sides {
		if result[side], err = savePartitions(ctx, job, dealt[side]); err != nil {
			return result, err
		}
	}
	return result, nil
}
