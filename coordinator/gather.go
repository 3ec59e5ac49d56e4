package coordinator

import (
	"context"
	"encoding/json"
	"slices"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/report"
	"aspectmill/schemas"
	"aspectmill/workers/cpu"
	"aspectmill/workers/dispatch"
)

// gatherReport has workers boil the finished steps down to what the report shows.
func (r *run) gatherReport(ctx context.Context) (data report.Data, err error) {
	sorted, err := r.sorted()
	if err != nil {
		return data, err
	}
	groups := grouped(r, sorted.shards)
	if len(groups) == 0 { // every review has been deleted
		groups = append(groups, nil)
	}
	args := cpu.GatherArgs{
		Categories: sorted.model,
		Parts:      r.partsOf(schemas.Terms, schemas.Rejects, schemas.CategoryTerms, schemas.CategoryTotals),
	}
	if args.Brief, err = r.brief(ctx, groups); err != nil {
		return data, err
	}
	if args.Tally, err = r.tally(ctx, groups, args.Brief); err != nil {
		return data, err
	}
	blob, err := one(ctx, r, cpu.Gather, args)
	if err != nil {
		return data, err
	}
	encoded, err := store.GetBlob(ctx, r.Store, blob)
	if err != nil {
		return data, err
	}
	return data, json.Unmarshal(encoded, &data)
}

// brief finds the months, kept values and items that the report has room for.
func (r *run) brief(ctx context.Context, groups [][]schemas.SortedShard) (brief cpu.Briefing, err error) {
	counted, err := each(ctx, r, cpu.Census, groups, func(group []schemas.SortedShard) cpu.CensusArgs {
		args := cpu.CensusArgs{Partitions: r.partitions()}
		for _, shard := range group {
			args.Shards = append(args.Shards, schemas.Shard{Reviews: shard.Reviews, Dead: shard.Dead})
		}
		return args
	})
	if err != nil {
		return brief, err
	}
	var censuses []schemas.Value[report.Census]
	for _, group := range counted {
		censuses = append(censuses, group.Census)
	}
	brief = cpu.Briefing{Keep: r.corpus.Catalog.Keep, Totals: r.totals, Parts: r.partsOf(schemas.Aspects, schemas.Changes)}
	if brief.Census, err = merge(ctx, r, cpu.MergeCensuses, censuses); err != nil {
		return brief, err
	}

	partitions := slices.Repeat([]cpu.CompareArgs{{Brief: brief}}, r.partitions())
	for _, group := range counted {
		for p, items := range group.Items {
			partitions[p].Items = append(partitions[p].Items, items)
		}
	}
	for _, table := range []schemas.AnyTable{schemas.ItemAspects, schemas.ItemCategories} {
		for p, part := range r.partsOf(table) { // one for each partition, in their order
			partitions[p].Parts = append(partitions[p].Parts, part)
		}
	}
	comparisons, err := dispatch.All(ctx, r.Dispatcher, cpu.Compare, partitions)
	if err != nil {
		return brief, err
	}
	brief.Items, err = merge(ctx, r, cpu.MergeComparisons, comparisons)
	return brief, err
}

func (r *run) tally(ctx context.Context, groups [][]schemas.SortedShard, brief cpu.Briefing) (schemas.Value[report.Tally], error) {
	model, err := r.aspectsIfWanted()
	if err != nil {
		return "", err
	}
	tallies, err := each(ctx, r, cpu.Tally, groups, func(group []schemas.SortedShard) cpu.TallyArgs {
		return cpu.TallyArgs{Brief: brief, Model: model, Shards: group}
	})
	if err != nil {
		return "", err
	}
	return merge(ctx, r, cpu.MergeTallies, tallies)
}

// partsOf returns the parts of some tables, in the tables' order.
func (r *run) partsOf(tables ...schemas.AnyTable) (parts []schemas.Part) {
	for _, table := range tables {
		for _, part := range r.parts {
			if part.Table == table.Name() {
				parts = append(parts, part)
			}
		}
	}
	return parts
}
