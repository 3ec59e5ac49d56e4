package cpu

import (
	"cmp"
	"context"
	"encoding/json"

	"aspectmill/internal/aspe"
	"aspectmill/internal/report"
	"aspectmill/internal/store"
	"aspectmill/internal/suaex"
	"aspectmill/internal/text"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Gather boils a run down to a report.Data, as JSON. It holds one shard or one part at a time.
var Gather = workers.Stage[GatherArgs, store.Blob]{Name: "gather", Role: workers.CPU, Version: 1, Run: gather}

// GatherArgs is the input of Gather.
type GatherArgs struct {
	Shards     []schemas.Shard
	Sorted     []schemas.Rows[schemas.Sorted] // by shard; each is empty without the categories step
	Model      schemas.Value[aspe.Model]      // empty without the pairs step
	Categories schemas.Value[schemas.CategoryModel]
	Keep       []string
	Parts      []schemas.Part // of the published tables
}

// gathering is a run of Gather.
type gathering struct {
	GatherArgs
	*workers.Job
	builder *report.Builder
	data    report.Data
}

func gather(ctx context.Context, job *workers.Job, args GatherArgs) (store.Blob, error) {
	g := &gathering{GatherArgs: args, Job: job}
	for _, step := range []func(context.Context) error{
		g.start, g.addChanges, g.addReviews, g.addItemScores, g.addCategories, g.finish, g.terms, g.rejects,
	} {
		if err := step(ctx); err != nil {
			return "", err
		}
	}
	encoded, err := json.Marshal(g.data)
	if err != nil {
		return "", err
	}
	return store.PutBlob(ctx, job.Store, encoded)
}

// start takes a census of the reviews, from which the builder knows what to keep.
func (g *gathering) start(ctx context.Context) error {
	census := report.NewCensus(g.Keep)
	for _, shard := range g.Shards {
		shard.Parses, shard.Findings = "", ""
		rows, err := g.Live(ctx, shard)
		if err != nil {
			return err
		}
		for i := range rows {
			census.Add(reportReview(&rows[i]))
		}
	}
	var listed []report.Listed
	err := eachRow(ctx, g, schemas.Aspects, func(a schemas.Aspect) {
		listed = append(listed, report.Listed{Name: a.Aspect, Variants: a.Variants, Mentions: int(a.Mentions), Negative: int(a.Negative)})
	})
	g.builder = report.NewBuilder(census, listed)
	return err
}

func reportReview(row *workers.Row) report.Review {
	return report.Review{
		ID: row.ReviewID, UserID: row.UserID, ItemID: row.ItemID, ItemName: row.ItemName,
		Rating: row.Rating, Time: row.Time, Kept: row.Kept, Copy: row.Copy,
	}
}

func (g *gathering) addChanges(ctx context.Context) error {
	return eachRow(ctx, g, schemas.Changes, func(c schemas.Change) {
		before, after, praise := c.NegativeBefore, c.NegativeAfter, c.Polarity == string(aspe.Positive)
		if praise {
			before, after = c.PositiveBefore, c.PositiveAfter
		}
		g.builder.AddChange(report.Change{
			ItemID: c.ItemID, Aspect: c.Aspect, Period: c.Period, Praise: praise,
			Before: float64(before) / float64(c.ReviewsBefore), After: float64(after) / float64(c.ReviewsAfter),
		}, c.ExampleReviewID)
	})
}

// outline is where a review's sentences lie. Both a Parse and a Sorted can be read as one, and the
// latter has their categories too.
type outline struct {
	Sentences [schemas.Fields][]schemas.SortedSentence
}

func (g *gathering) addReviews(ctx context.Context) error {
	model, err := workers.Shared(ctx, g.Job, "aspects", g.Model)
	if err != nil {
		return err
	}
	for i, shard := range g.Shards {
		outlines, err := cmp.Or(schemas.Rows[outline](g.Sorted[i]), schemas.Rows[outline](shard.Parses)).Load(ctx, g.Store)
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
		for i := range rows {
			g.builder.Add(minedReview(&rows[i], outlines[rows[i].Index], &model))
		}
	}
	return nil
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

// itemRow is a row of item_aspects or of item_categories, less its costly columns.
type itemRow struct {
	ItemID   string  `json:"item_id"`
	Aspect   string  `json:"aspect"`
	Category string  `json:"category"`
	Positive int64   `json:"positive"`
	Negative int64   `json:"negative"`
	Score    float64 `json:"score"`
}

func (g *gathering) addItemScores(ctx context.Context) error {
	err := eachRow(ctx, g, schemas.Table[itemRow](schemas.ItemAspects), func(r itemRow) {
		g.builder.AddItemScore(r.Aspect, report.ItemScore{ID: r.ItemID, Positive: int(r.Positive), Negative: int(r.Negative)}, r.Score)
	})
	if err != nil {
		return err
	}
	return eachRow(ctx, g, schemas.Table[itemRow](schemas.ItemCategories), func(r itemRow) {
		g.builder.AddItemCategory(r.ItemID, report.ItemCategory{Name: r.Category, Positive: int(r.Positive), Negative: int(r.Negative)})
	})
}

func (g *gathering) addCategories(ctx context.Context) error {
	model, err := g.Categories.Load(ctx, g.Store)
	if err != nil || g.Categories == "" {
		return err
	}
	terms := map[string][]report.Count{}
	err = eachRow(ctx, g, schemas.CategoryTerms, func(t schemas.CategoryTerm) {
		terms[t.Category] = append(terms[t.Category], report.Count{Name: t.Term, Count: int(t.Count)})
	})
	if err != nil {
		return err
	}
	sorter := model.Table.Sorter(0)
	return eachRow(ctx, g, schemas.CategoryTotals, func(c schemas.CategoryTotal) {
		category := report.Category{Name: c.Category, Sentences: int(c.Sentences), Positive: int(c.Positive), Negative: int(c.Negative), Terms: terms[c.Category]}
		g.builder.AddCategory(category, func(sentence string) []report.Mark { return shades(sorter, c.Category, sentence) })
	})
}

// shades gives each word's similarity to a category. Attention is its softmax, and too flat to see.
func shades(sorter *suaex.Sorter, category, sentence string) (marks []report.Mark) {
	for _, s := range text.Annotate(sentence).Sentences {
		for _, word := range sorter.Attend(s) {
			if word.Category == category {
				marks = append(marks, report.Mark{Span: word.Span, Attention: float64(word.Similarity)})
			}
		}
	}
	return marks
}

func (g *gathering) finish(context.Context) error {
	g.data = g.builder.Data()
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
