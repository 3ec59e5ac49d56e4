package cpu

import (
	"context"
	"maps"
	"slices"

	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages that write the aspect tables.
var (
	// MergeTotals adds up the totals of shards.
	MergeTotals = mergeStage("merge-totals", (*schemas.Totals).Merge)
	// Total writes the aspects table.
	Total = workers.Stage[TotalArgs, schemas.Part]{Name: "total", Role: workers.CPU, Version: 1, Run: total}
	// Summarise writes one partition of item_aspects and of user_aspects.
	Summarise = workers.Stage[SummariseArgs, []schemas.Part]{Name: "summarise", Role: workers.CPU, Version: 1, Run: summarise}
)

// TotalArgs is the input of Total.
type TotalArgs struct {
	Model   schemas.Value[aspe.Model]
	Corpus  schemas.Value[schemas.Totals]
	Effects schemas.Value[schemas.Effects]
}

func total(ctx context.Context, job *workers.Job, args TotalArgs) (schemas.Part, error) {
	model, err := workers.Shared(ctx, job, "aspects", args.Model)
	if err != nil {
		return schemas.Part{}, err
	}
	corpus, err := workers.Shared(ctx, job, "totals", args.Corpus)
	if err != nil {
		return schemas.Part{}, err
	}
	effects, err := store.LoadValue(ctx, job.Store, args.Effects)
	if err != nil {
		return schemas.Part{}, err
	}
	var rows []schemas.Aspect
	for _, aspect := range model.Aspects {
		if corpus.Aspects[aspect.Name] != nil {
			row := schemas.Aspect{Aspect: aspect.Name, Variants: aspect.Variants, Sentiment: corpus.Sentiment(aspect.Name, corpus)}
			row.Impact, row.ImpactLow, row.ImpactHigh = impactColumns(effects.Aspects[aspect.Name].Complaint)
			rows = append(rows, row)
		}
	}
	return store.SavePart(ctx, job.Store, schemas.Aspects, rows)
}

// SummariseArgs is the input of Summarise.
type SummariseArgs struct {
	Items, Users []schemas.Rows[schemas.Voice] // the partition's share of each group of shards
	Corpus       schemas.Value[schemas.Totals]
}

func summarise(ctx context.Context, job *workers.Job, args SummariseArgs) ([]schemas.Part, error) {
	corpus, err := workers.Shared(ctx, job, "totals", args.Corpus)
	if err != nil {
		return nil, err
	}
	rows, err := sumVoices(ctx, job, args.Items, corpus)
	if err != nil {
		return nil, err
	}
	items, err := store.SavePart(ctx, job.Store, schemas.ItemAspects, rows)
	if err != nil {
		return nil, err
	}
	if rows, err = sumVoices(ctx, job, args.Users, corpus); err != nil {
		return nil, err
	}
	userRows := make([]schemas.UserAspect, len(rows))
	for i, row := range rows {
		userRows[i] = schemas.UserAspect{UserID: row.ItemID, Aspect: row.Aspect, Sentiment: row.Sentiment, ExampleReviewID: row.ExampleReviewID}
	}
	users, err := store.SavePart(ctx, job.Store, schemas.UserAspects, userRows)
	return []schemas.Part{items, users}, err
}

// sumVoices returns a row for each aspect of each owner, whose id is in ItemID.
func sumVoices(ctx context.Context, job *workers.Job, blobs []schemas.Rows[schemas.Voice], corpus schemas.Totals) ([]schemas.ItemAspect, error) {
	totals := map[string]*schemas.Totals{}
	best := examples{}
	err := eachVoice(ctx, job, blobs, func(voice schemas.Voice) {
		if totals[voice.Owner] == nil {
			totals[voice.Owner] = &schemas.Totals{}
		}
		totals[voice.Owner].Add(voice)
		best.offer(voice)
	})
	if err != nil {
		return nil, err
	}
	delete(totals, "")
	var rows []schemas.ItemAspect
	for _, owner := range slices.Sorted(maps.Keys(totals)) {
		for _, aspect := range slices.Sorted(maps.Keys(totals[owner].Aspects)) {
			sentiment := totals[owner].Sentiment(aspect, corpus)
			example := best[topic{owner, aspect, prevailing(sentiment)}]
			rows = append(rows, schemas.ItemAspect{ItemID: owner, Aspect: aspect, Sentiment: sentiment, ExampleReviewID: example.reviewID})
		}
	}
	return rows, nil
}

func eachVoice(ctx context.Context, job *workers.Job, blobs []schemas.Rows[schemas.Voice], visit func(schemas.Voice)) error {
	for _, blob := range blobs {
		voices, err := store.LoadRows(ctx, job.Store, blob)
		if err != nil {
			return err
		}
		for _, voice := range voices {
			visit(voice)
		}
	}
	return nil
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

func (e examples) offer(voice schemas.Voice) {
	for _, mention := range voice.Mentions {
		on := topic{voice.Owner, mention.Name, mention.Polarity()}
		best, seen := e[on]
		if !seen || mention.Quotability > best.quotability || mention.Quotability == best.quotability && voice.ReviewID < best.reviewID {
			e[on] = example{voice.ReviewID, mention.Quotability}
		}
	}
}
