package cpu

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/report"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages that make the pieces of the report, which Gather puts together.
var (
	// Census counts the months, kept values and items of some shards.
	Census = workers.Stage[CensusArgs, CensusResult]{Name: "census", Role: workers.CPU, Version: 2, Run: census}
	// MergeCensuses adds up the months and values.
	MergeCensuses = mergeStage("merge-censuses", (*report.Census).Merge)
	// Compare picks the most reviewed, the best and the worst of one partition of the items.
	Compare = workers.Stage[CompareArgs, schemas.Value[report.Comparison]]{Name: "compare", Role: workers.CPU, Version: 2, Run: compare}
	// MergeComparisons picks among those.
	MergeComparisons = mergeStage("merge-comparisons", (*report.Comparison).Merge)
	// Tally sums the trends of some shards, and picks their best quotes.
	Tally = workers.Stage[TallyArgs, schemas.Value[report.Tally]]{Name: "tally", Role: workers.CPU, Version: 2, Run: tally}
	// MergeTallies adds up such tallies.
	MergeTallies = mergeStage("merge-tallies", (*report.Tally).Merge)
)

// CensusArgs is the input of Census.
type CensusArgs struct {
	Shards     []schemas.Shard // with only their reviews
	Partitions int
}

// CensusResult is the output of Census.
type CensusResult struct {
	Census schemas.Value[report.Census]
	Items  []schemas.Rows[report.Item] // by partition
}

func census(ctx context.Context, job *workers.Job, args CensusArgs) (result CensusResult, err error) {
	var counted report.Census
	items := report.Items{}
	for _, shard := range args.Shards {
		rows, err := job.Live(ctx, shard)
		if err != nil {
			return result, err
		}
		for i := range rows {
			review := reportReview(&rows[i])
			counted.Add(review)
			items.Add(review)
		}
	}
	dealt := make([][]report.Item, args.Partitions)
	for _, id := range slices.Sorted(maps.Keys(items)) {
		p := workers.Partition(id, args.Partitions)
		dealt[p] = append(dealt[p], *items[id])
	}
	if result.Items, err = savePartitions(ctx, job, dealt); err != nil {
		return result, err
	}
	result.Census, err = store.SaveValue(ctx, job.Store, counted)
	return result, err
}

func reportReview(row *workers.Row) report.Review {
	return report.Review{
		ID: row.ReviewID, UserID: row.UserID, ItemID: row.ItemID, ItemName: row.ItemName,
		Rating: row.Rating, Time: row.Time, Kept: row.Kept, Copy: row.Copy,
	}
}

// Briefing names what a report.Brief is made of.
type Briefing struct {
	Keep   []string
	Census schemas.Value[report.Census]
	Totals schemas.Value[schemas.Totals]
	Parts  []schemas.Part                   // of aspects and changes
	Items  schemas.Value[report.Comparison] // empty until they are compared
}

func (b Briefing) load(ctx context.Context, job *workers.Job) (*report.Brief, error) {
	counted, err := store.LoadValue(ctx, job.Store, b.Census)
	if err != nil {
		return nil, err
	}
	totals, err := workers.Shared(ctx, job, "totals", b.Totals)
	if err != nil {
		return nil, err
	}
	var aspects []report.Listed
	if err := store.EachRow(ctx, job.Store, schemas.Aspects, b.Parts, func(a schemas.Aspect) { aspects = append(aspects, listed(a, totals)) }); err != nil {
		return nil, err
	}
	brief := report.NewBrief(b.Keep, counted, aspects)
	if err := store.EachRow(ctx, job.Store, schemas.Changes, b.Parts, func(c schemas.Change) { brief.AddChange(reportChange(c), c.ExampleReviewID) }); err != nil {
		return nil, err
	}
	items, err := store.LoadValue(ctx, job.Store, b.Items)
	brief.SetItems(items)
	return brief, err
}

func listed(a schemas.Aspect, totals schemas.Totals) report.Listed {
	row := report.Listed{
		Name: a.Aspect, Variants: a.Variants, Opinions: totals.Aspects[a.Aspect].Opinions,
		Mentions: int(a.Mentions), Positive: int(a.Positive), Negative: int(a.Negative),
	}
	if a.Impact != nil {
		row.Impact = &report.Impact{Stars: *a.Impact, Low: *a.ImpactLow, High: *a.ImpactHigh}
	}
	return row
}

func reportChange(c schemas.Change) report.Change {
	before, after, praise := c.NegativeBefore, c.NegativeAfter, c.Polarity == string(aspe.Positive)
	if praise {
		before, after = c.PositiveBefore, c.PositiveAfter
	}
	return report.Change{
		ItemID: c.ItemID, Aspect: c.Aspect, Period: c.Period, Praise: praise,
		Before: float64(before) / float64(c.ReviewsBefore), After: float64(after) / float64(c.ReviewsAfter),
	}
}

// CompareArgs is the input of Compare.
type CompareArgs struct {
	Brief Briefing
	Items []schemas.Rows[report.Item] // the partition's share of each census
	Parts []schemas.Part              // the partition's, of item_aspects and item_categories
}

// itemRow is a row of item_aspects or of item_categories, less its costly columns.
type itemRow struct {
	ItemID   string `json:"item_id"`
	Aspect   string `json:"aspect"`
	Category string `json:"category"`
	Mentions int    `json:"mentions"`
	Positive int    `json:"positive"`
	Negative int    `json:"negative"`
}

func compare(ctx context.Context, job *workers.Job, args CompareArgs) (schemas.Value[report.Comparison], error) {
	brief, err := args.Brief.load(ctx, job)
	if err != nil {
		return "", err
	}
	items := report.Items{}
	for _, share := range args.Items {
		counted, err := store.LoadRows(ctx, job.Store, share)
		if err != nil {
			return "", err
		}
		for _, item := range counted {
			items.Merge(item)
		}
	}
	err = store.EachRow(ctx, job.Store, schemas.Table[itemRow](schemas.ItemAspects), args.Parts, func(r itemRow) {
		item := items[r.ItemID]
		item.Aspects = append(item.Aspects, report.ItemAspect{Name: r.Aspect, Mentions: r.Mentions, Positive: r.Positive, Negative: r.Negative})
	})
	if err != nil {
		return "", err
	}
	err = store.EachRow(ctx, job.Store, schemas.Table[itemRow](schemas.ItemCategories), args.Parts, func(r itemRow) {
		item := items[r.ItemID]
		item.Categories = append(item.Categories, report.ItemCategory{Name: r.Category, Positive: r.Positive, Negative: r.Negative})
	})
	if err != nil {
		return "", err
	}
	return store.SaveValue(ctx, job.Store, brief.Compare(items))
}

// TallyArgs is the input of Tally.
type TallyArgs struct {
	Brief  Briefing
	Shards []schemas.SortedShard
	Model  schemas.Value[aspe.Model] // empty without the pairs step
}

// outline is where a review's sentences lie. Both a Parse and a Sorted can be read as one, and the
// latter has their categories too.
type outline struct {
	Sentences [schemas.Fields][]schemas.SortedSentence
}

func tally(ctx context.Context, job *workers.Job, args TallyArgs) (schemas.Value[report.Tally], error) {
	brief, err := args.Brief.load(ctx, job)
	if err != nil {
		return "", err
	}
	model, err := workers.Shared(ctx, job, "aspects", args.Model)
	if err != nil {
		return "", err
	}
	sum := brief.NewTally()
	for _, shard := range args.Shards {
		outlines, err := store.LoadRows(ctx, job.Store, cmp.Or(schemas.Rows[outline](shard.Sorted), schemas.Rows[outline](shard.Parses)))
		if err != nil {
			return "", err
		}
		if shard.Parses = ""; args.Model == "" {
			shard.Findings = ""
		}
		rows, err := job.Live(ctx, shard.Shard)
		if err != nil {
			return "", err
		}
		for i := range rows {
			brief.Add(sum, minedReview(&rows[i], outlines[rows[i].Index], &model))
		}
	}
	return store.SaveValue(ctx, job.Store, *sum)
}

func minedReview(row *workers.Row, o outline, model *aspe.Model) report.Review {
	review := reportReview(row)
	for field, sentences := range o.Sentences {
		source := row.Field(field)
		for _, pair := range model.Pairs(row.Candidates[field]) {
			review.Pairs = append(review.Pairs, report.Pair{Pair: pair, Source: source, Within: sentences[pair.Sentence].Span})
		}
		for _, s := range sentences {
			if s.Category != "" {
				review.Sentences = append(review.Sentences, report.Sentence{Source: source, Span: s.Span, Category: s.Category, Term: s.Term.Name, Score: s.Score})
			}
		}
	}
	return review
}
