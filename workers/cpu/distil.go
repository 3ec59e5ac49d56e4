package cpu

import (
	"cmp"
	"context"
	"slices"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/report"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Distil keeps what the ratings step needs of each review: its rating, its opinions and their quotes.
// The aspects are those of the kept network, not tonight's, so a shard is distilled once.
var Distil = workers.Stage[DistilArgs, DistilResult]{Name: "distil", Role: workers.CPU, Version: 2, RowForRow: true, Run: distil}

// DistilArgs is the input of Distil.
type DistilArgs struct {
	Shard   schemas.Shard // with no tombstones
	Vectors schemas.Rows[apre.Vectors]
	Aspects schemas.Value[workers.KnownAspects]
}

// DistilResult is the output of Distil.
type DistilResult struct {
	Ratings schemas.Rows[ratings.Rating]
	Remarks schemas.Rows[apre.Remarks]
}

func distil(ctx context.Context, job *workers.Job, args DistilArgs) (result DistilResult, err error) {
	known, err := workers.Shared(ctx, job, "known aspects", args.Aspects)
	if err != nil {
		return result, err
	}
	suggested, err := store.LoadRows(ctx, job.Store, schemas.Rows[struct{ TextStars float32 }](args.Vectors))
	if err != nil {
		return result, err
	}
	rows, err := job.Outlined(ctx, args.Shard)
	if err != nil {
		return result, err
	}

	rated, remarks := make([]ratings.Rating, len(rows)), make([]apre.Remarks, len(rows))
	aspects, model := workers.NewAspectIndex(known.Names), known.ModelFor(rows)
	for _, row := range rows {
		if rating, ok := workers.Rating(row.Review); ok {
			if len(row.Sentences[schemas.TextField]) > 0 {
				rating.TextStars = suggested[row.Index].TextStars
			}
			rated[row.Index] = rating
		}
		remarks[row.Index] = remarksOf(&row, slices.Collect(aspects.Pairs(model, &row)))
	}
	if result.Ratings, err = store.SaveRows(ctx, job.Store, rated); err != nil {
		return result, err
	}
	result.Remarks, err = store.SaveRows(ctx, job.Store, remarks)
	return result, err
}

// remarksOf keeps every opinion, and the best quote of each aspect and polarity.
func remarksOf(row *workers.Row, pairs []workers.IndexedPair) apre.Remarks {
	remarks := apre.Remarks{Testimony: apre.Testimony{ReviewID: row.ReviewID, User: row.UserID, Item: row.ItemID, ItemName: row.ItemName}}
	if row.Rating != nil {
		remarks.Stars = float32(*row.Rating)
	}
	rank := func(pair workers.IndexedPair) float32 {
		return pair.Quotability(row.Sentences[pair.Field][pair.Sentence].In(row.Field(pair.Field)))
	}
	for _, pair := range pairs {
		remarks.Opinions = append(remarks.Opinions, pair.Opinion())
	}
	slices.SortStableFunc(pairs, func(a, b workers.IndexedPair) int {
		if order := cmp.Or(cmp.Compare(a.AspectIndex, b.AspectIndex), cmp.Compare(a.Polarity, b.Polarity)); order != 0 {
			return order
		}
		return cmp.Compare(rank(b), rank(a))
	})
	for _, pair := range pairs {
		polarity := pair.Opinion().Polarity
		if n := len(remarks.Quotes); n > 0 && remarks.Quotes[n-1].Aspect == pair.AspectIndex && remarks.Quotes[n-1].Polarity == polarity {
			continue
		}
		quote := report.NewQuote(row.Field(pair.Field), row.Sentences[pair.Field][pair.Sentence].Span, report.Mark{Span: pair.AspectSpan}, report.Mark{Span: pair.OpinionSpan})
		if words := quote.String(); !quote.Personal && !report.Signed(words, row.UserID) {
			remarks.Quotes = append(remarks.Quotes, serve.Quote{Aspect: pair.AspectIndex, Polarity: polarity, Rank: rank(pair), Text: words})
		}
	}
	return remarks
}
