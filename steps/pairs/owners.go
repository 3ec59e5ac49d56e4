package pairs

import (
	"context"
	"maps"
	"slices"

	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
	"aspectmill/workers"
)

// sumOwnersStage writes one partition of a table with a row for each item or user and each thing that it has opinions on.
var sumOwnersStage = workers.Stage[sumOwnersArgs, schemas.Part]{Name: "pairs.sum-owners", Role: workers.CPU, Version: 1 + aspe.Version, Run: sumOwners}

type sumOwnersArgs struct {
	Table    string
	Opinions plan.Partition[Opinions]
	Corpus   schemas.Value[Totals]
}

// SumOwners publishes item_aspects, user_aspects or item_categories, which are summed alike.
func SumOwners(ctx context.Context, r *plan.Run, table schemas.AnyTable, partitions []plan.Partition[Opinions], corpus schemas.Value[Totals]) error {
	parts, err := plan.Each(ctx, r, sumOwnersStage, partitions, func(opinions plan.Partition[Opinions]) sumOwnersArgs {
		return sumOwnersArgs{table.Name(), opinions, corpus}
	})
	r.AddParts(parts...)
	return err
}

func sumOwners(ctx context.Context, job *workers.Job, args sumOwnersArgs) (schemas.Part, error) {
	rows, err := args.sum(ctx, job)
	switch {
	case err != nil:
		return schemas.Part{}, err
	case args.Table == schemas.UserAspects.Name():
		return store.SavePart(ctx, job.Store, schemas.UserAspects, plan.Collect(rows, func(r schemas.ItemAspect) schemas.UserAspect {
			return schemas.UserAspect{UserID: r.ItemID, Aspect: r.Aspect, Sentiment: r.Sentiment, ExampleReviewID: r.ExampleReviewID}
		}))
	case args.Table == schemas.ItemCategories.Name():
		return store.SavePart(ctx, job.Store, schemas.ItemCategories, plan.Collect(rows, func(r schemas.ItemAspect) schemas.ItemCategory {
			return schemas.ItemCategory{ItemID: r.ItemID, Category: r.Aspect, Sentiment: r.Sentiment, ExampleReviewID: r.ExampleReviewID}
		}))
	}
	return store.SavePart(ctx, job.Store, schemas.ItemAspects, rows)
}

// sum returns a row for each aspect of each owner, whose id is in ItemID.
func (args sumOwnersArgs) sum(ctx context.Context, job *workers.Job) ([]schemas.ItemAspect, error) {
	corpus, err := workers.Shared(ctx, job, "totals", args.Corpus)
	if err != nil {
		return nil, err
	}
	totals, best := map[string]*Totals{}, examples{}
	err = args.Opinions.Each(ctx, job.Store, func(review Opinions) {
		if totals[review.Owner] == nil {
			totals[review.Owner] = &Totals{}
		}
		totals[review.Owner].Add(review)
		best.offer(review)
	})
	delete(totals, "")
	var rows []schemas.ItemAspect
	for _, owner := range slices.Sorted(maps.Keys(totals)) {
		for _, aspect := range slices.Sorted(maps.Keys(totals[owner].Aspects)) {
			sentiment := totals[owner].Sentiment(aspect, corpus)
			example := best[topic{owner, aspect, prevailing(sentiment)}]
			rows = append(rows, schemas.ItemAspect{ItemID: owner, Aspect: aspect, Sentiment: sentiment, ExampleReviewID: example.reviewID})
		}
	}
	return rows, err
}

func prevailing(s schemas.Sentiment) aspe.Polarity {
	switch {
	case s.Positive > s.Negative:
		return aspe.Positive
	case s.Negative > 0:
		return aspe.Negative
	default:
		return aspe.Neutral
	}
}

type topic struct {
	owner, aspect string
	polarity      aspe.Polarity
}

type example struct {
	reviewID    string
	quotability float32
}

// examples holds the most quotable review on each topic.
type examples map[topic]example

func (e examples) offer(review Opinions) {
	for _, mention := range review.Mentions {
		on := topic{review.Owner, mention.Name, mention.Polarity()}
		best, seen := e[on]
		if !seen || mention.Quotability > best.quotability || mention.Quotability == best.quotability && review.ReviewID < best.reviewID {
			e[on] = example{review.ReviewID, mention.Quotability}
		}
	}
}
