package cpu

import (
	"context"
	"encoding/json"

	"aspectmill/internal/aspe"
	"aspectmill/internal/report"
	"aspectmill/internal/store"
	"aspectmill/internal/text"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Gather boils a run down to a report.Data, as JSON. It holds one shard or one part at a time.
var Gather = workers.Stage[GatherArgs, store.Blob]{Name: "gather", Role: workers.CPU, Version: 1, Run: gather}

// GatherArgs is the input of Gather.
type GatherArgs struct {
	Shards []schemas.Shard
	Model  schemas.Value[aspe.Model] // empty without the pairs step
	Keep   []string
	Parts  []schemas.Part // of the published tables
}

// gathering is a run of Gather.
type gathering struct {
	GatherArgs
	*workers.Job
	census *report.Census
	data   report.Data
}

func gather(ctx context.Context, job *workers.Job, args GatherArgs) (store.Blob, error) {
	g := &gathering{GatherArgs: args, Job: job, census: report.NewCensus(args.Keep)}
	for _, part := range []func(context.Context) error{g.takeCensus, g.opinions, g.terms, g.rejects} {
		if err := part(ctx); err != nil {
			return "", err
		}
	}
	encoded, err := json.Marshal(g.data)
	if err != nil {
		return "", err
	}
	return store.PutBlob(ctx, job.Store, encoded)
}

func (g *gathering) takeCensus(ctx context.Context) error {
	for _, shard := range g.Shards {
		shard.Parses, shard.Findings = "", ""
		rows, err := g.Live(ctx, shard)
		if err != nil {
			return err
		}
		for i := range rows {
			g.census.Add(reportReview(&rows[i]))
		}
	}
	return nil
}

func reportReview(row *workers.Row) report.Review {
	return report.Review{
		ID: row.ReviewID, UserID: row.UserID, ItemID: row.ItemID, ItemName: row.ItemName,
		Rating: row.Rating, Time: row.Time, Kept: row.Kept, Copy: row.Copy,
	}
}

// opinions makes the parts of the report that come from pairs.
func (g *gathering) opinions(ctx context.Context) error {
	var listed []report.Listed
	err := eachRow(ctx, g, schemas.Aspects, func(a schemas.Aspect) {
		listed = append(listed, report.Listed{Name: a.Aspect, Variants: a.Variants, Mentions: int(a.Mentions), Negative: int(a.Negative)})
	})
	if err != nil {
		return err
	}
	builder := report.NewBuilder(g.census, listed)
	if err := g.addChanges(ctx, builder); err != nil {
		return err
	}
	for _, shard := range g.Shards {
		if err := g.addShard(ctx, builder, shard); err != nil {
			return err
		}
	}
	type score struct { // item_aspects, less its costly columns
		ItemID   string  `json:"item_id"`
		Aspect   string  `json:"aspect"`
		Positive int64   `json:"positive"`
		Negative int64   `json:"negative"`
		Score    float64 `json:"score"`
	}
	err = eachRow(ctx, g, schemas.Table[score](schemas.ItemAspects), func(s score) {
		builder.AddItemScore(s.Aspect, report.ItemScore{ID: s.ItemID, Positive: int(s.Positive), Negative: int(s.Negative)}, s.Score)
	})
	g.data = builder.Data()
	return err
}

func (g *gathering) addChanges(ctx context.Context, builder *report.Builder) error {
	return eachRow(ctx, g, schemas.Changes, func(c schemas.Change) {
		before, after, praise := c.NegativeBefore, c.NegativeAfter, c.Polarity == string(aspe.Positive)
		if praise {
			before, after = c.PositiveBefore, c.PositiveAfter
		}
		builder.AddChange(report.Change{
			ItemID: c.ItemID, Aspect: c.Aspect, Period: c.Period, Praise: praise,
			Before: float64(before) / float64(c.ReviewsBefore), After: float64(after) / float64(c.ReviewsAfter),
		}, c.ExampleReviewID)
	})
}

// outline is a schemas.Parse without its tokens.
type outline struct {
	Sentences [schemas.Fields][]text.Span
}

func (g *gathering) addShard(ctx context.Context, builder *report.Builder, shard schemas.Shard) error {
	model, err := workers.Shared(ctx, g.Job, "aspects", g.Model)
	if err != nil {
		return err
	}
	outlines, err := schemas.Rows[outline](shard.Parses).Load(ctx, g.Store)
	if err != nil {
		return err
	}
	if shard.Parses = ""; g.Model == "" {
		shard.Findings = ""
	}
	rows, err := g.Live(ctx, shard)
	if err != nil {
		return err
	}
	var pairs []report.Pair
	for i := range rows {
		row := &rows[i]
		pairs = pairs[:0]
		for field, sentences := range outlines[row.Index].Sentences {
			for _, pair := range model.Pairs(row.Candidates[field]) {
				pairs = append(pairs, report.Pair{Pair: pair, Source: row.Field(field), Within: sentences[pair.Sentence]})
			}
		}
		review := reportReview(row)
		review.Pairs = pairs
		builder.Add(review)
	}
	return nil
}

func (g *gathering) terms(ctx context.Context) error {
	var venn report.Venn
	err := eachRow(ctx, g, schemas.Terms, func(t schemas.Term) { venn.Add(t.Term, t.Count, t.InPMI, t.InTagger, t.InLexicon) })
	g.data.Sources = venn.Sources()
	return err
}

func (g *gathering) rejects(ctx context.Context) error {
	reasons := report.Reasons{}
	err := eachRow(ctx, g, schemas.Rejects, func(r schemas.Reject) { reasons.Add(r.Reason) })
	g.data.Input.Reasons = reasons.Counts()
	return err
}

func eachRow[T any](ctx context.Context, g *gathering, table schemas.Table[T], visit func(T)) error {
	return table.Each(ctx, g.Store, g.Parts, func(rows []T) error {
		for _, row := range rows {
			visit(row)
		}
		return ctx.Err()
	})
}
