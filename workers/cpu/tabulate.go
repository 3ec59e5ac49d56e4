package cpu

import (
	"cmp"
	"context"
	"slices"

	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages that write the category tables.
var (
	// Tabulate writes some shards' parts of categories, and counts their live rows.
	Tabulate = workers.Stage[TabulateArgs, TabulateResult]{Name: "tabulate", Role: workers.CPU, Version: 1, Run: tabulate}
	// MergeCategories adds up such counts.
	MergeCategories = mergeStage("merge-categories", (*schemas.CategoryCounts).Merge)
	// TotalCategories writes category_terms and category_totals.
	TotalCategories = workers.Stage[TotalCategoriesArgs, []schemas.Part]{Name: "total-categories", Role: workers.CPU, Version: 1, Run: totalCategories}
	// SummariseCategories writes one partition of item_categories.
	SummariseCategories = workers.Stage[ItemCategoriesArgs, schemas.Part]{Name: "summarise-categories", Role: workers.CPU, Version: 1, Run: summariseCategories}
)

// TabulateArgs is the input of Tabulate.
type TabulateArgs struct {
	Shards     []schemas.SortedShard
	Model      schemas.Value[schemas.CategoryModel]
	Aspects    schemas.Value[aspe.Model] // empty if the run has no pairs step
	Partitions int
}

// TabulateResult is the output of Tabulate.
type TabulateResult struct {
	Categories []schemas.Part // by shard
	Counts     schemas.Value[schemas.CategoryCounts]
	Items      []schemas.Rows[schemas.Voice] // by partition, with categories for aspects
}

func tabulate(ctx context.Context, job *workers.Job, args TabulateArgs) (result TabulateResult, err error) {
	model, err := workers.Shared(ctx, job, "categories", args.Model)
	if err != nil {
		return result, err
	}
	aspects, err := workers.Shared(ctx, job, "aspects", args.Aspects)
	if err != nil {
		return result, err
	}
	t := tabulation{sample: model.Sample, aspects: &aspects, items: make(partitions, args.Partitions)}
	for _, shard := range args.Shards {
		if shard.Parses = ""; args.Aspects == "" {
			shard.Findings = ""
		}
		part, err := t.add(ctx, job, shard)
		if err != nil {
			return result, err
		}
		result.Categories = append(result.Categories, part)
	}
	if result.Items, err = savePartitions(ctx, job, t.items); err != nil {
		return result, err
	}
	result.Counts, err = store.SaveValue(ctx, job.Store, t.counts)
	return result, err
}

type tabulation struct {
	sample  []uint64
	aspects *aspe.Model
	counts  schemas.CategoryCounts
	items   partitions
}

// add counts a shard, and writes its part of the table.
func (t *tabulation) add(ctx context.Context, job *workers.Job, shard schemas.SortedShard) (schemas.Part, error) {
	sorted, err := store.LoadRows(ctx, job.Store, shard.Sorted)
	if err != nil {
		return schemas.Part{}, err
	}
	rows, err := job.Live(ctx, shard.Shard)
	if err != nil {
		return schemas.Part{}, err
	}
	table := make([]schemas.SentenceCategory, 0, 8*len(rows))
	for _, row := range rows {
		review := sorted[row.Index]
		sentences := slices.Concat(review.Sentences[:]...)
		if len(sentences) == 0 {
			continue
		}
		_, inSample := slices.BinarySearch(t.sample, workers.Hash(row.ReviewID))
		table = appendSentences(table, row.Review, review, inSample)
		voice := categoryVoice(&row, review, t.aspects)
		t.items.add(row.ItemID, voice)
		if !row.Copy {
			t.counts.Pairs.Add(voice)
			for _, sentence := range sentences {
				t.counts.Add(sentence)
			}
		}
	}
	return store.SavePart(ctx, job.Store, schemas.Categories, table)
}

func appendSentences(table []schemas.SentenceCategory, review schemas.Review, sorted schemas.Sorted, inSample bool) []schemas.SentenceCategory {
	for field, sentences := range sorted.Sentences {
		offsets := workers.CodePoints{Text: review.Field(field)}
		for s, sentence := range sentences {
			row := schemas.SentenceCategory{
				ReviewID: review.ReviewID, Field: schemas.FieldNames[field], Sentence: int32(s),
				Start: offsets.At(sentence.Start), End: offsets.At(sentence.End),
				Category: sentence.Category, Score: sentence.Score, Term: sentence.Term.Name, InSample: inSample,
			}
			if row.Term != "" {
				row.Attention = new(sentence.Term.Attention)
			}
			table = append(table, row)
		}
	}
	return table
}

// categoryVoice is a review's pairs under the names of their categories, so that they sum as aspects do.
func categoryVoice(row *workers.Row, sorted schemas.Sorted, aspects *aspe.Model) schemas.Voice {
	voice := schemas.Voice{ReviewID: row.ReviewID}
	for field, candidates := range row.Candidates {
		for _, pair := range aspects.Pairs(candidates) {
			if pair.Name = sorted.OfCandidate[field][pair.Index]; pair.Name != "" {
				sentence := sorted.Sentences[field][pair.Sentence].In(row.Field(field))
				voice.Mentions = append(voice.Mentions, schemas.NewMention(pair, sentence))
			}
		}
	}
	return voice
}

// TotalCategoriesArgs is the input of TotalCategories.
type TotalCategoriesArgs struct {
	Categories []suaex.Category
	Corpus     schemas.Value[schemas.CategoryCounts]
}

func totalCategories(ctx context.Context, job *workers.Job, args TotalCategoriesArgs) ([]schemas.Part, error) {
	corpus, err := store.LoadValue(ctx, job.Store, args.Corpus)
	if err != nil {
		return nil, err
	}
	var totals []schemas.CategoryTotal
	var terms []schemas.CategoryTerm
	for _, category := range args.Categories {
		total := schemas.CategoryTotal{Category: category.Name, ReferenceWords: category.References(), Sentences: corpus.Sentences[category.Name]}
		if corpus.Pairs.Aspects[category.Name] != nil {
			total.Sentiment = corpus.Pairs.Sentiment(category.Name, corpus.Pairs)
		}
		totals, terms = append(totals, total), append(terms, rankTerms(category.Name, corpus.Terms[category.Name])...)
	}
	parts := make([]schemas.Part, 2)
	if parts[0], err = store.SavePart(ctx, job.Store, schemas.CategoryTotals, totals); err != nil {
		return nil, err
	}
	parts[1], err = store.SavePart(ctx, job.Store, schemas.CategoryTerms, terms)
	return parts, err
}

func rankTerms(category string, counts map[string]schemas.TermCount) []schemas.CategoryTerm {
	var terms []schemas.CategoryTerm
	for term, count := range counts {
		terms = append(terms, schemas.CategoryTerm{Category: category, Term: term, Count: count.Count, Similarity: count.Similarity})
	}
	slices.SortFunc(terms, func(a, b schemas.CategoryTerm) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Term, b.Term))
	})
	return terms
}

// ItemCategoriesArgs is the input of SummariseCategories.
type ItemCategoriesArgs struct {
	Items  []schemas.Rows[schemas.Voice] // the partition's share of each group of shards
	Corpus schemas.Value[schemas.CategoryCounts]
}

func summariseCategories(ctx context.Context, job *workers.Job, args ItemCategoriesArgs) (schemas.Part, error) {
	corpus, err := store.LoadValue(ctx, job.Store, schemas.Value[struct{ Pairs schemas.Totals }](args.Corpus))
	if err != nil {
		return schemas.Part{}, err
	}
	sums, err := sumVoices(ctx, job, args.Items, corpus.Pairs)
	if err != nil {
		return schemas.Part{}, err
	}
	rows := make([]schemas.ItemCategory, len(sums))
	for i, sum := range sums {
		rows[i] = schemas.ItemCategory{ItemID: sum.ItemID, Category: sum.Aspect, Sentiment: sum.Sentiment, ExampleReviewID: sum.ExampleReviewID}
	}
	return store.SavePart(ctx, job.Store, schemas.ItemCategories, rows)
}
