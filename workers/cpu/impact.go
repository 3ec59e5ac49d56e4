package cpu

import (
	"context"
	"iter"

	"aspectmill/internal/apre/impact"
	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages behind aspects.impact. They need ratings, but no users, items or APRE.
var (
	// CountStances counts what some shards' rated reviews praise and complain of.
	CountStances = workers.Stage[CountStancesArgs, schemas.Value[impact.Counts]]{Name: "count-stances", Role: workers.CPU, Version: 1, Run: countStances}
	// MergeStances adds up such counts.
	MergeStances = mergeStage("merge-stances", (*impact.Counts).Merge)
	// Impact prices each aspect's praise and complaints in stars.
	Impact = workers.Stage[ImpactArgs, schemas.Value[schemas.Effects]]{Name: "impact", Role: workers.CPU, Version: 1, Run: fitImpact}
)

// impactAspects is how many of the most mentioned aspects are priced. The counts grow with its square.
const impactAspects = 250

// CountStancesArgs is the input of CountStances.
type CountStancesArgs struct {
	Shards []schemas.Shard
	Model  schemas.Value[aspe.Model]
}

func countStances(ctx context.Context, job *workers.Job, args CountStancesArgs) (schemas.Value[impact.Counts], error) {
	model, err := workers.Shared(ctx, job, "aspects", args.Model)
	if err != nil {
		return "", err
	}
	aspects := workers.NewAspectIndex(workers.TopAspects(model, impactAspects))
	counts := impact.NewCounts(len(aspects))
	for _, shard := range args.Shards {
		shard.Parses = ""
		rows, err := job.Live(ctx, shard)
		if err != nil {
			return "", err
		}
		for _, row := range rows {
			if row.Rating != nil && !row.Copy {
				counts.Add(*row.Rating, stancesOf(aspects.Pairs(model, &row)))
			}
		}
	}
	return store.SaveValue(ctx, job.Store, *counts)
}

func stancesOf(pairs iter.Seq[workers.IndexedPair]) (stances []impact.Stance) {
	for pair := range pairs {
		if pair.Polarity != aspe.Neutral {
			stances = append(stances, impact.Stance{Aspect: int(pair.AspectIndex), Complaint: pair.Polarity == aspe.Negative})
		}
	}
	return stances
}

// ImpactArgs is the input of Impact.
type ImpactArgs struct {
	Counts schemas.Value[impact.Counts]
	Model  schemas.Value[aspe.Model]
}

func fitImpact(ctx context.Context, job *workers.Job, args ImpactArgs) (schemas.Value[schemas.Effects], error) {
	model, err := workers.Shared(ctx, job, "aspects", args.Model)
	if err != nil {
		return "", err
	}
	counts, err := store.LoadValue(ctx, job.Store, args.Counts)
	if err != nil {
		return "", err
	}
	fitted, err := counts.Fit()
	if err != nil {
		return "", err
	}
	effects := schemas.Effects{Aspects: map[string]impact.Aspect{}}
	for i, name := range workers.TopAspects(model, len(fitted)) {
		effects.Aspects[name] = fitted[i]
	}
	return store.SaveValue(ctx, job.Store, effects)
}

// impactColumns returns what a complaint costs, and the ends of its interval. They are null where too few complain.
func impactColumns(complaint impact.Effect) (cost, low, high *float64) {
	if !complaint.Measured() {
		return nil, nil, nil
	}
	return new(-complaint.Stars), new(-complaint.Stars - complaint.Margin), new(-complaint.Stars + complaint.Margin)
}
