// Package pairs finds what reviewers say of each aspect, after ASPE. Before resolve it learns the corpus's sentiment
// terms and aspects; after, it sums the final pairs for the corpus, each item and each user.
package pairs

import (
	"context"

	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
	"aspectmill/workers"
)

// Stages lists the package's stages.
var Stages = []workers.AnyStage{countTermsStage, translateStage, fitStage, countOpinionsStage, sumOwnersStage}

// Step plans the pairs step.
type Step struct {
	*plan.Run
	Settings aspe.Settings
}

// Model names the corpus's terms and aspects. It is empty if no step needs them.
type Model = schemas.Value[aspe.Model]

// FitAspects learns the terms and aspects, which the ratings step needs too. It publishes terms and renames.
func (s Step) FitAspects(ctx context.Context, shards []schemas.Shard) (Model, error) {
	if !s.Wants(plan.Pairs) && !s.Wants(plan.Ratings) {
		return "", nil
	}
	counts, err := plan.OnGroups(ctx, s.Run, countTermsStage, shards, countTermsArgs{Settings: s.Settings})
	if err != nil {
		return "", err
	}
	merged, err := termCounts.Merge(ctx, s.Run, counts)
	if err != nil {
		return "", err
	}
	args := fitArgs{Counts: merged, Settings: s.Settings}
	if model := s.Multilingual(); model != nil {
		if args.English, err = plan.One(ctx, s.Run, translateStage, translateArgs{merged, model}); err != nil {
			return "", err
		}
	}
	fitted, err := plan.One(ctx, s.Run, fitStage, args)
	if err != nil || !s.Wants(plan.Pairs) {
		return fitted.Model, err
	}
	s.AddParts(fitted.Terms)
	return fitted.Model, s.publishRenames(ctx, fitted.Model)
}

// Counted is what the sums of the pairs leave for other steps.
type Counted struct {
	Items   []plan.Partition[Opinions]
	Totals  schemas.Value[Totals]
	Effects schemas.Value[Effects]
}

// Count sums the final pairs, and publishes aspects, item_aspects and user_aspects.
func (s Step) Count(ctx context.Context, shards []schemas.Shard, model Model) (counted Counted, err error) {
	if model == "" {
		return counted, nil
	}
	groups, err := plan.OnGroups(ctx, s.Run, countOpinionsStage, shards, countOpinionsArgs{Model: model, Partitions: s.Partitions()})
	if err != nil {
		return counted, err
	}
	aspects, err := store.LoadValue(ctx, s.Store, model)
	if err != nil {
		return counted, err
	}
	effects, err := s.fitEffects(ctx, aspects, groups)
	if err != nil {
		return counted, err
	}
	if counted.Effects, err = store.SaveValue(ctx, s.Store, effects); err != nil || !s.Wants(plan.Pairs) {
		return counted, err
	}

	counted.Items = plan.ByPartition(s.Run, groups, func(g groupOpinions) plan.Partitioned[Opinions] { return g.Items })
	users := plan.ByPartition(s.Run, groups, func(g groupOpinions) plan.Partitioned[Opinions] { return g.Users })
	totals := plan.Collect(groups, func(g groupOpinions) schemas.Value[Totals] { return g.Totals })
	if counted.Totals, err = totalCounts.Merge(ctx, s.Run, totals); err != nil {
		return counted, err
	}
	if err := SumOwners(ctx, s.Run, schemas.ItemAspects, counted.Items, counted.Totals); err != nil {
		return counted, err
	}
	if err := SumOwners(ctx, s.Run, schemas.UserAspects, users, counted.Totals); err != nil {
		return counted, err
	}
	return counted, s.publishAspects(ctx, aspects, counted.Totals, effects)
}

func (s Step) publishAspects(ctx context.Context, model aspe.Model, totals schemas.Value[Totals], effects Effects) error {
	corpus, err := store.LoadValue(ctx, s.Store, totals)
	if err != nil {
		return err
	}
	var rows []schemas.Aspect
	for _, aspect := range model.Aspects {
		if corpus.Aspects[aspect.Name] != nil {
			row := schemas.Aspect{Aspect: aspect.Name, Variants: aspect.Variants, Sentiment: corpus.Sentiment(aspect.Name, corpus)}
			row.Impact, row.ImpactLow, row.ImpactHigh = effects.Aspects[aspect.Name].Complaint.Cost()
			rows = append(rows, row)
		}
	}
	return plan.AddTable(ctx, s.Run, schemas.Aspects, rows)
}
