package cpu

import (
	"context"

	"aspectmill/internal/aspe"
	"aspectmill/internal/text"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Apply turns a shard's candidates into pairs, and deals them out to be summed by item and by user.
var Apply = workers.Stage[ApplyArgs, ApplyResult]{Name: "apply", Role: workers.CPU, Version: 1, Run: apply}

// ApplyArgs is the input of Apply.
type ApplyArgs struct {
	Shard      schemas.Shard
	Sorted     schemas.Rows[schemas.Sorted] // empty if the run has no categories step
	Model      schemas.Value[aspe.Model]
	Keep       []string
	Partitions int
}

// ApplyResult is the output of Apply.
type ApplyResult struct {
	Pairs        schemas.Part
	Totals       schemas.Value[schemas.Totals]
	Items, Users []schemas.Rows[schemas.Voice] // by partition
}

func apply(ctx context.Context, job *workers.Job, args ApplyArgs) (result ApplyResult, err error) {
	model, err := workers.Shared(ctx, job, "aspects", args.Model)
	if err != nil {
		return result, err
	}
	rows, err := job.Live(ctx, args.Shard)
	if err != nil {
		return result, err
	}
	categories, err := schemas.Rows[schemas.PairCategories](args.Sorted).Load(ctx, job.Store)
	if err != nil {
		return result, err
	}

	var pairs []schemas.Pair
	var kept [][]string
	var totals schemas.Totals
	items, users := make(partitions, args.Partitions), make(partitions, args.Partitions)
	for _, row := range rows {
		if !row.English {
			continue
		}
		voice := schemas.Voice{ReviewID: row.ReviewID, Time: row.Time, Copy: row.Copy}
		for field := range schemas.Fields {
			found := model.Pairs(row.Candidates[field])
			table := PairRows(row.Review, field, found)
			if categories != nil {
				setCategories(table, found, categories[row.Index].OfCandidate[field])
			}
			for _, pair := range table {
				pairs, kept = append(pairs, pair), append(kept, row.Kept)
			}
			voice.Mentions = appendMentions(voice.Mentions, row.Doc(field), found)
		}
		items.add(row.ItemID, voice)
		if row.UserID != "" {
			users.add(row.UserID, voice)
		}
		if !row.Copy {
			totals.Add(voice)
		}
	}

	keptColumns := keptColumns[schemas.Pair](args.Keep, func(i int) []string { return kept[i] })
	if result.Pairs, err = schemas.Pairs.Save(ctx, job.Store, pairs, keptColumns...); err != nil {
		return result, err
	}
	if result.Items, err = savePartitions(ctx, job, items); err != nil {
		return result, err
	}
	if result.Users, err = savePartitions(ctx, job, users); err != nil {
		return result, err
	}
	result.Totals, err = schemas.SaveValue(ctx, job.Store, totals)
	return result, err
}

// PairRows returns the pairs of one field of a review as rows of the table.
func PairRows(review schemas.Review, field int, pairs []aspe.Pair) []schemas.Pair {
	source := review.Field(field)
	offsets := workers.CodePoints{Text: source}
	rows := make([]schemas.Pair, len(pairs))
	for i, pair := range pairs {
		row := schemas.Pair{
			ReviewID: review.ReviewID, UserID: review.UserID, ItemID: review.ItemID, Time: review.Time,
			Field: schemas.FieldNames[field], Sentence: pair.Sentence, Aspect: pair.Name, Opinion: pair.Opinion,
			OpinionStart: offsets.At(pair.OpinionSpan.Start), OpinionEnd: offsets.At(pair.OpinionSpan.End),
			Negated: pair.Negated, Polarity: string(pair.Polarity), Strength: pair.Strength,
			Confidence: pair.Confidence, Source: string(pair.Source),
		}
		if span := pair.AspectSpan; !span.Empty() {
			row.AspectText, row.AspectStart, row.AspectEnd = new(span.In(source)), new(offsets.At(span.Start)), new(offsets.At(span.End))
		}
		rows[i] = row
	}
	return rows
}

func appendMentions(mentions []schemas.Mention, doc text.Doc, pairs []aspe.Pair) []schemas.Mention {
	for _, pair := range pairs {
		if pair.Listed {
			mentions = append(mentions, schemas.Mention{Pair: pair, Quotability: pair.Quotability(doc.Sentences[pair.Sentence].In(doc.Text))})
		}
	}
	return mentions
}

// partitions holds voices by the hash of their item or user.
type partitions [][]schemas.Voice

func (p partitions) add(owner string, voice schemas.Voice) {
	voice.Owner = owner
	i := workers.Partition(owner, len(p))
	p[i] = append(p[i], voice)
}

func savePartitions[T any](ctx context.Context, job *workers.Job, partitions [][]T) (_ []schemas.Rows[T], err error) {
	saved := make([]schemas.Rows[T], len(partitions))
	for i, rows := range partitions {
		if len(rows) > 0 {
			if saved[i], err = schemas.SaveRows(ctx, job.Store, rows); err != nil {
				return nil, err
			}
		}
	}
	return saved, nil
}
