package cpu

import (
	"context"

	"aspectmill/internal/apre/impact"
	"aspectmill/internal/aspe"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages behind aspects.impact. They need ratings, but no users, items or APRE.
var (
	// CountStances counts what a shard's rated reviews praise and complain of.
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
	Shard schemas.Shard
	Model schemas.Value[aspe.Model]
}

func countStances(ctx context.Context, job *workers.Job, args CountStancesArgs) (schemas.Value[impact.Counts], error) {
	model, err := workers.Shared(ctx, job, "aspects", args.Model)
	if err != nil {
		return "", err
	}
	args.Shard.Parses = ""
	rows, err := job.Live(ctx, args.Shard)
	if err != nil {
		return "", err
	}
	aspects := workers.NewAspectIndex(workers.TopAspects(model, impactAspects))
	counts := impact.NewCounts(len(aspects))
	for _, row := range rows {
		if row.Rating == nil || row.Copy {
			continue
		}
		var stances []impact.Stance
		for pair := range aspects.Pairs(model, &row) {
			if pair.Polarity != aspe.Neutral {
				stances = append(stances, impact.Stance{Aspect: int(pair.AspectIndex), Complaint: pair.Polarity == aspe.Negative})
			}
		}
		counts.Add(*row.Rating, stances)
	}
	return schemas.SaveValue(ctx, job.Store, *counts)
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
	counts, err := args.Counts.Load(ctx, job.Store)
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
	return schemas.SaveValue(ctx, job.Store, effects)
}

// impactColumns returns what a complaint costs, and the ends of its interval. They are null where too few complain.
func impactColumns(complaint impact.Effect) (cost, low, high *float64) {
	if !complaint.Measured() {
		return nil, nil, nil
	}
	return new(-complaint.Stars), new(-complaint.Stars - complaint.Margin), new(-complaint.Stars + complaint.Margin)
}
