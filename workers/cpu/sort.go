package cpu

import (
	"context"

	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages that apply the category table to a shard.
var (
	// Sort gives each sentence and each candidate pair its category.
	Sort = workers.Stage[SortArgs, schemas.Rows[schemas.Sorted]]{Name: "sort", Role: workers.CPU, Version: 1, RowForRow: true, Run: sortShard}
	// Attend writes a shard's part of category_attention.
	Attend = workers.Stage[SortArgs, schemas.Part]{Name: "attend", Role: workers.CPU, Version: 1, Run: attend}
)

// SortArgs is the input of Sort and of Attend.
type SortArgs struct {
	Shard     schemas.Shard
	Model     schemas.Value[schemas.CategoryModel]
	Threshold float64
}

// load returns the shard's rows, and a sorter that the worker's tasks share.
func (a SortArgs) load(ctx context.Context, job *workers.Job) ([]workers.Row, *suaex.Sorter, error) {
	sorter, err := workers.Cached(job, "sorter", [2]any{a.Model, a.Threshold}, func() (*suaex.Sorter, error) {
		model, err := store.LoadValue(ctx, job.Store, a.Model)
		return model.Table.Sorter(a.Threshold), err
	})
	if err != nil {
		return nil, nil, err
	}
	rows, err := job.Live(ctx, a.Shard)
	return rows, sorter, err
}

func sortShard(ctx context.Context, job *workers.Job, args SortArgs) (schemas.Rows[schemas.Sorted], error) {
	rows, sorter, err := args.load(ctx, job)
	if err != nil {
		return "", err
	}
	sorted := make([]schemas.Sorted, len(rows))
	for _, row := range rows {
		review := &sorted[row.Index]
		for field := range schemas.Fields {
			review.Sentences[field], review.OfCandidate[field] = sortField(sorter, row.Sentences[field], row.Candidates[field])
		}
	}
	return store.SaveRows(ctx, job.Store, sorted)
}

func sortField(sorter *suaex.Sorter, sentences []text.Sentence, candidates []aspe.Candidate) ([]schemas.SortedSentence, []string) {
	pairs, places := make([][]suaex.Pair, len(sentences)), make([][]int, len(sentences))
	for i, c := range candidates {
		pairs[c.Sentence] = append(pairs[c.Sentence], suaex.Pair{Aspect: c.AspectSpan, Opinion: c.OpinionSpan})
		places[c.Sentence] = append(places[c.Sentence], i)
	}
	sorted, categories := make([]schemas.SortedSentence, len(sentences)), make([]string, len(candidates))
	for s, sentence := range sentences {
		label := sorter.Sort(sentence, pairs[s]...)
		sorted[s] = schemas.SortedSentence{Span: sentence.Span, Category: label.Category, Score: label.Score, Term: label.Term}
		for p, category := range label.Pairs {
			categories[places[s][p]] = category
		}
	}
	return sorted, categories
}

// setCategories fills in the category of the rows that PairRows made of the pairs.
func setCategories(rows []schemas.Pair, pairs []aspe.Pair, ofCandidate []string) {
	for i, pair := range pairs {
		if category := ofCandidate[pair.Index]; category != "" {
			rows[i].Category = &category
		}
	}
}

func attend(ctx context.Context, job *workers.Job, args SortArgs) (schemas.Part, error) {
	rows, sorter, err := args.load(ctx, job)
	if err != nil {
		return schemas.Part{}, err
	}
	var table []schemas.WordAttention
	for _, row := range rows {
		for field, sentences := range row.Sentences {
			offsets := workers.CodePoints{Text: row.Field(field)}
			for s, sentence := range sentences {
				for _, value := range sorter.Attend(sentence) {
					table = append(table, schemas.WordAttention{
						ReviewID: row.ReviewID, Field: schemas.FieldNames[field], Sentence: int32(s),
						Start: offsets.At(value.Start), End: offsets.At(value.End),
						Word: value.Word, Category: value.Category, Similarity: value.Similarity, Attention: value.Attention,
					})
				}
			}
		}
	}
	return store.SavePart(ctx, job.Store, schemas.CategoryAttention, table)
}
