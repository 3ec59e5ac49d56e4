package coordinator

import (
	"context"
	"slices"

	"aspectmill/schemas"
	"aspectmill/workers/cpu"
)

func (r *run) fitAspects(ctx context.Context) (fitted cpu.FitResult, err error) {
	shards, err := r.mined()
	if err != nil {
		return fitted, err
	}
	counts, err := each(ctx, r, cpu.Count, grouped(r, shards), func(group []schemas.Shard) cpu.CountArgs {
		return cpu.CountArgs{Shards: group, Settings: r.Pairs}
	})
	if err != nil {
		return fitted, err
	}
	merged, err := merge(ctx, r, cpu.MergeCounts, counts)
	if err != nil {
		return fitted, err
	}
	return one(ctx, r, cpu.Fit, cpu.FitArgs{Counts: merged, Settings: r.Pairs})
}

// pairs publishes pairs, terms and the aspect tables.
func (r *run) pairs(ctx context.Context) error {
	sorted, err := r.sorted()
	if err != nil {
		return err
	}
	fitted, err := r.aspects()
	if err != nil {
		return err
	}
	applied, err := each(ctx, r, cpu.Apply, grouped(r, sorted.shards), func(group []schemas.SortedShard) cpu.ApplyArgs {
		return cpu.ApplyArgs{Shards: group, Model: fitted.Model, Keep: r.corpus.Catalog.Keep, Partitions: r.partitions()}
	})
	if err != nil {
		return err
	}
	if err := r.renames(ctx, fitted.Model); err != nil {
		return err
	}
	r.addParts(fitted.Terms)
	for _, group := range applied {
		r.addParts(group.Pairs...)
	}
	return r.summarise(ctx, fitted, applied)
}

func (r *run) summarise(ctx context.Context, fitted cpu.FitResult, applied []cpu.ApplyResult) error {
	var totals []schemas.Value[schemas.Totals]
	partitions := make([]cpu.SummariseArgs, r.partitions())
	for _, group := range applied {
		totals = append(totals, group.Totals)
		for p := range partitions {
			partitions[p].Items = append(partitions[p].Items, group.Items[p])
			partitions[p].Users = append(partitions[p].Users, group.Users[p])
		}
	}
	if err := r.changes(ctx, partitions); err != nil {
		return err
	}
	corpus, err := merge(ctx, r, cpu.MergeTotals, totals)
	if err != nil {
		return err
	}
	r.totals = corpus
	summaries, err := each(ctx, r, cpu.Summarise, partitions, func(args cpu.SummariseArgs) cpu.SummariseArgs {
		args.Corpus = corpus
		return args
	})
	if err != nil {
		return err
	}
	effects, err := r.effects()
	if err != nil {
		return err
	}
	aspects, err := one(ctx, r, cpu.Total, cpu.TotalArgs{Model: fitted.Model, Corpus: corpus, Effects: effects})
	r.addParts(append(slices.Concat(summaries...), aspects)...)
	return err
}
