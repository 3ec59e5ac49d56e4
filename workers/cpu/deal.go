package cpu

import (
	"context"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/aspe"
	"aspectmill/internal/report"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Deal joins a shard's vectors to its final pairs, and deals the reviews out by user and by item.
var Deal = workers.Stage[DealArgs, DealResult]{Name: "deal", Role: workers.CPU, Version: 1, Run: deal}

// DealArgs is the input of Deal.
type DealArgs struct {
	Shard      schemas.Shard
	Vectors    schemas.Rows[apre.Vectors]
	Model      schemas.Value[aspe.Model]
	Aspects    []string
	Partitions int
}

// DealResult is the output of Deal.
type DealResult struct {
	Ratings  schemas.Rows[ratings.Rating]
	Evidence [2][]schemas.Rows[apre.Evidence] // by side and partition
}

func deal(ctx context.Context, job *workers.Job, args DealArgs) (result DealResult, err error) {
	model, err := workers.Shared(ctx, job, "aspects", args.Model)
	if err != nil {
		return result, err
	}
	parses, err := schemas.Rows[outline](args.Shard.Parses).Load(ctx, job.Store)
	if err != nil {
		return result, err
	}
	vectors, err := args.Vectors.Load(ctx, job.Store)
	if err != nil {
		return result, err
	}
	args.Shard.Parses = ""
	rows, err := job.Live(ctx, args.Shard)
	if err != nil {
		return result, err
	}

	var rated []ratings.Rating
	dealt := [2][][]apre.Evidence{make([][]apre.Evidence, args.Partitions), make([][]apre.Evidence, args.Partitions)}
	aspects := workers.NewAspectIndex(args.Aspects)
	for _, row := range rows {
		if rating, ok := workers.Rating(row.Review); ok {
			if len(parses[row.Index].Sentences[schemas.TextField]) > 0 {
				rating.TextStars = vectors[row.Index].TextStars
			}
			rated = append(rated, rating)
		}
		evidence := evidenceOf(&row, parses[row.Index], vectors[row.Index], aspects, model)
		for _, side := range ratings.Sides {
			if id := evidence.ID(side); id != "" && row.ItemID != "" {
				p := workers.Partition(id, args.Partitions)
				dealt[side][p] = append(dealt[side][p], evidence)
			}
		}
	}
	for _, side := range ratings.Sides {
		if result.Evidence[side], err = savePartitions(ctx, job, dealt[side]); err != nil {
			return result, err
		}
	}
	result.Ratings, err = schemas.SaveRows(ctx, job.Store, rated)
	return result, err
}

func evidenceOf(row *workers.Row, parse outline, vectors apre.Vectors, aspects workers.AspectIndex, model aspe.Model) apre.Evidence {
	evidence := apre.Evidence{ReviewID: row.ReviewID, User: row.UserID, Item: row.ItemID, ItemName: row.ItemName}
	var opinions []apre.Opinion
	for pair := range aspects.Pairs(model, row) {
		opinion, source, sentence := pair.Opinion(), row.Field(pair.Field), parse.Sentences[pair.Field][pair.Sentence].Span
		opinions = append(opinions, opinion)
		evidence.Quotes = append(evidence.Quotes, serve.Quote{
			Aspect: opinion.Aspect, Polarity: opinion.Polarity, Rank: pair.Quotability(sentence.In(source)),
			Text: report.NewQuote(source, sentence, report.Mark{Span: pair.AspectSpan}, report.Mark{Span: pair.OpinionSpan}).String(),
		})
	}
	evidence.Review = apre.NewReview(vectors, opinions)
	return evidence
}
