package coordinator

import (
	"context"

	"aspectmill/schemas"
	"aspectmill/workers/cpu"
)

// fitEffects prices praise and complaints in stars, for aspects.impact and for APRE's explanations.
func (r *run) fitEffects(ctx context.Context) (schemas.Value[schemas.Effects], error) {
	shards, err := r.mined()
	if err != nil {
		return "", err
	}
	fitted, err := r.aspects()
	if err != nil {
		return "", err
	}
	counts, err := each(ctx, r, cpu.CountStances, grouped(r, shards), func(group []schemas.Shard) cpu.CountStancesArgs {
		return cpu.CountStancesArgs{Shards: group, Model: fitted.Model}
	})
	if err != nil {
		return "", err
	}
	merged, err := merge(ctx, r, cpu.MergeStances, counts)
	if err != nil {
		return "", err
	}
	return one(ctx, r, cpu.Impact, cpu.ImpactArgs{Counts: merged, Model: fitted.Model})
}
