package report

import (
	"context"
	"errors"
	"maps"
	"slices"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/report"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
	"aspectmill/steps/shard"
	"aspectmill/workers"
)

var (
	// overviewStage counts the months, kept values and items of some shards.
	overviewStage = workers.Stage[overviewArgs, groupOverview]{
		Name: "report.count-reviews", Role: workers.CPU, Version: 1 + report.Version, Reads: []workers.AnyColumn{shard.Facts}, Run: countReviews,
	}
	// compareStage picks the most reviewed, the best and the worst of one partition of the items.
	compareStage = workers.Stage[compareArgs, schemas.Value[report.Comparison]]{
		Name: "report.compare-items", Role: workers.CPU, Version: 1 + report.Version, Run: compareItems,
	}
	// quotesStage picks the best quotes in some shards, and counts what the report charts.
	quotesStage = workers.Stage[quotesArgs, schemas.Value[report.Details]]{
		Name: "report.pick-quotes", Role: workers.CPU, Version: 1 + report.Version,
		Reads: []workers.AnyColumn{shard.Facts, shard.Labels, shard.Pairs, shard.Quotes}, Run: pickQuotes,
	}

	overviewCounts   = plan.NewCounts("report overview", (*report.Overview).Merge)
	comparisonCounts = plan.NewCounts("report items", (*report.Comparison).Merge)
	detailCounts     = plan.NewCounts("report details", (*report.Details).Merge)
)

type overviewArgs struct {
	plan.Input
	Partitions int
}

type groupOverview struct {
	Overview schemas.Value[report.Overview]
	Items    plan.Partitioned[report.Item]
}

func countReviews(ctx context.Context, job *workers.Job, args overviewArgs) (result groupOverview, err error) {
	var overview report.Overview
	items := report.Items{}
	err = shard.Each(ctx, job, args.Shards, func(row *shard.Row) {
		review := reportReview(row)
		overview.Add(review)
		items.Add(review)
	})
	if err != nil {
		return result, err
	}
	partitions := make(plan.Partitioner[report.Item], args.Partitions)
	for _, id := range slices.Sorted(maps.Keys(items)) {
		partitions.Add(id, *items[id])
	}
	if result.Items, err = partitions.Save(ctx, job); err != nil {
		return result, err
	}
	result.Overview, err = store.SaveValue(ctx, job.Store, overview)
	return result, err
}

// reportReview returns as much of a row as its columns give.
func reportReview(row *shard.Row) report.Review {
	review := report.Review{
		ID: row.ReviewID, UserID: row.UserID, ItemID: row.ItemID, ItemName: row.ItemName,
		Rating: row.Rating, Time: row.Time, Kept: row.Kept, Copy: row.Copy,
	}
	for _, p := range row.Pairs {
		review.Pairs = append(review.Pairs, report.Pair{
			Mention: p.Mention, Term: p.Term, Quotability: p.Quotability,
			PersonalAspect: p.PersonalAspect, PersonalOpinion: p.PersonalOpinion,
			Place: [2]int32{p.Field, p.Sentence}, Sentence: row.Quotes[p.Field][p.Sentence], AspectSpan: p.AspectSpan, OpinionSpan: p.OpinionSpan,
		})
	}
	for field, labels := range row.SentenceLabels {
		for s, label := range labels {
			if quote := row.Quotes[field][s]; label.Category != "" && quote != "" {
				review.Sentences = append(review.Sentences, report.Sentence{Text: quote, Category: label.Category, Term: label.Term.Name, Score: label.Score})
			}
		}
	}
	return review
}

type compareArgs struct {
	Outline outlineArgs
	Items   plan.Partition[report.Item]
	Parts   []schemas.Part // the partition's, of itemTables
}

var itemTables = []schemas.AnyTable{schemas.ItemAspects, schemas.ItemCategories}

// itemRow is a row of item_aspects or of item_categories, less its costly columns.
type itemRow struct {
	ItemID   string `json:"item_id"`
	Aspect   string `json:"aspect"`
	Category string `json:"category"`
	Mentions int    `json:"mentions"`
	Positive int    `json:"positive"`
	Negative int    `json:"negative"`
}

func compareItems(ctx context.Context, job *workers.Job, args compareArgs) (schemas.Value[report.Comparison], error) {
	outline, err := args.Outline.open(ctx, job)
	if err != nil {
		return "", err
	}
	items := report.Items{}
	if err := args.Items.Each(ctx, job.Store, items.Merge); err != nil {
		return "", err
	}
	err = errors.Join(
		store.EachRow(ctx, job.Store, schemas.Table[itemRow](schemas.ItemAspects), args.Parts, func(r itemRow) {
			item := items[r.ItemID]
			item.Aspects = append(item.Aspects, report.ItemAspect{Name: r.Aspect, Mentions: r.Mentions, Positive: r.Positive, Negative: r.Negative})
		}),
		store.EachRow(ctx, job.Store, schemas.Table[itemRow](schemas.ItemCategories), args.Parts, func(r itemRow) {
			item := items[r.ItemID]
			item.Categories = append(item.Categories, report.ItemCategory{Name: r.Category, Positive: r.Positive, Negative: r.Negative})
		}))
	if err != nil {
		return "", err
	}
	return store.SaveValue(ctx, job.Store, outline.Compare(items))
}

type quotesArgs struct {
	plan.Input
	Outline outlineArgs
}

func pickQuotes(ctx context.Context, job *workers.Job, args quotesArgs) (schemas.Value[report.Details], error) {
	outline, err := args.Outline.open(ctx, job)
	if err != nil {
		return "", err
	}
	details := outline.NewDetails()
	if err := shard.Each(ctx, job, args.Shards, func(row *shard.Row) { outline.Add(details, reportReview(row)) }); err != nil {
		return "", err
	}
	return store.SaveValue(ctx, job.Store, *details)
}
