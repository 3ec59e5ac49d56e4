package cpu

import (
	"context"

	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Apply turns some shards' candidates into pairs, and deals them out to be summed by item and by user.
var Apply = workers.Stage[ApplyArgs, ApplyResult]{Name: "apply", Role: workers.CPU, Version: 1, Run: apply}

// ApplyArgs is the input of Apply.
type ApplyArgs struct {
	Shards     []schemas.SortedShard
	Model      schemas.Value[aspe.Model]
	Keep       []string
	Partitions int
}

// ApplyResult is the output of Apply.
type ApplyResult struct {
	Pairs        []schemas.Part // by shard
	Totals       schemas.Value[schemas.Totals]
	Items, Users []schemas.Rows[schemas.Voice] // by partition
}

func apply(ctx context.Context, job *workers.Job, args ApplyArgs) (result ApplyResult, err error) {
	model, err := workers.Shared(ctx, job, "aspects", args.Model)
	if err != nil {
		return result, err
	}
	var totals schemas.Totals
	items, users := make(partitions, args.Partitions), make(partitions, args.Partitions)
	for _, shard := range args.Shards {
		part, err := applyToShard(ctx, job, shard, &model, args.Keep, func(row *workers.Row, voice schemas.Voice) {
			items.add(row.ItemID, voice)
			if row.UserID != "" {
				users.add(row.UserID, voice)
			}
			if !row.Copy {
				totals.Add(voice)
			}
		})
		if err != nil {
			return result, err
		}
		result.Pairs = append(result.Pairs, part)
	}
	if result.Items, err = savePartitions(ctx, job, items); err != nil {
		return result, err
	}
	if result.Users, err = savePartitions(ctx, job, users); err != nil {
		return result, err
	}
	result.Totals, err = store.SaveValue(ctx, job.Store, totals)
	return result, err
}

// applyToShard writes a shard's part of the pairs table, and hands on the voice of each review that was mined.
func applyToShard(ctx context.Context, job *workers.Job, shard schemas.SortedShard, model *aspe.Model, keep []string, hear func(*workers.Row, schemas.Voice)) (schemas.Part, error) {
	rows, err := job.Outlined(ctx, shard.Shard)
	if err != nil {
		return schemas.Part{}, err
	}
	categories, err := store.LoadRows(ctx, job.Store, schemas.Rows[schemas.PairCategories](shard.Sorted))
	if err != nil {
		return schemas.Part{}, err
	}
	pairs := make([]schemas.Pair, 0, 8*len(rows))
	var kept [][]string
	for i := range rows {
		row := &rows[i]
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
		if row.English {
			hear(row, voice)
		}
	}
	return store.SavePart(ctx, job.Store, schemas.Pairs, pairs, store.KeptColumns(schemas.Pairs, keep, func(i int) []string { return kept[i] })...)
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
			mentions = append(mentions, schemas.NewMention(pair, doc.Sentences[pair.Sentence].In(doc.Text)))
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
			if saved[i], err = store.SaveRows(ctx, job.Store, rows); err != nil {
				return nil, err
			}
		}
	}
	return saved, nil
}
