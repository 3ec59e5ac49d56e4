package coordinator

import (
	"context"

	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers/cpu"
	"aspectmill/workers/dispatch"
	"aspectmill/workers/gpu"
)

// serve publishes biases and profiles of every review: the split has done its job. It returns the placeholder users.
func (r *run) serve(ctx context.Context, model ratingModel) ([]string, error) {
	n, shards := r.partitions(), model.served()
	dealt, err := each(ctx, r, cpu.Deal, grouped(r, shards), func(shards []schemas.Distilled) cpu.DealArgs {
		return cpu.DealArgs{Shards: shards, Partitions: n}
	})
	if err != nil {
		return nil, err
	}
	biases, err := one(ctx, r, cpu.Biases, cpu.BiasesArgs{Shards: shards, Rules: r.Ratings.Rules, Targets: r.Ratings.Network.Targets, Partitions: n})
	if err != nil {
		return nil, err
	}
	effects, err := r.effects()
	if err != nil {
		return nil, err
	}
	var args []gpu.ProfileArgs
	for _, side := range ratings.Sides {
		for p := range n {
			partition := gpu.ProfileArgs{
				Side: side, Partitions: n, Biases: biases.Biases[side][p],
				Aspects: model.aspects, Network: model.Network, Base: biases.Base, Effects: effects, Placeholders: biases.Placeholders,
			}
			for _, deal := range dealt {
				partition.Evidence = append(partition.Evidence, deal[side][p])
			}
			args = append(args, partition)
		}
	}
	partitions, err := dispatch.All(ctx, r.Dispatcher, gpu.Profile, args)
	if err != nil {
		return nil, err
	}
	served := schemas.Served{Model: serve.Model{Aspects: model.aspects, Base: biases.Base, Heads: model.network.Heads(), Placeholders: biases.Placeholders}}
	for _, side := range ratings.Sides {
		for b := range n * gpu.BucketsInPartition {
			served.Buckets[side] = append(served.Buckets[side], partitions[int(side)*n+b%n][b/n])
		}
	}
	index, err := store.SaveValue(ctx, r.Store, served)
	r.addFile(schemas.ServedKey, schemas.Blob(index))
	return biases.Placeholders, err
}
