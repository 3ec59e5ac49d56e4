package cpu

import (
	"context"
	"encoding/json"
	"errors"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/report"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Gather makes a report.Data, as JSON, of the merged pieces and the small tables. It reads no shard.
var Gather = workers.Stage[GatherArgs, schemas.Blob]{Name: "gather", Role: workers.CPU, Version: 2, Run: gather}

// GatherArgs is the input of Gather.
type GatherArgs struct {
	Brief      Briefing
	Tally      schemas.Value[report.Tally]
	Categories schemas.Value[schemas.CategoryModel]
	Parts      []schemas.Part // of terms, rejects, category_terms and category_totals
}

func gather(ctx context.Context, job *workers.Job, args GatherArgs) (schemas.Blob, error) {
	brief, err := args.Brief.load(ctx, job)
	if err != nil {
		return "", err
	}
	sum, err := store.LoadValue(ctx, job.Store, args.Tally)
	if err != nil {
		return "", err
	}
	totals, err := workers.Shared(ctx, job, "totals", args.Brief.Totals)
	if err != nil {
		return "", err
	}
	data, venn, reasons := brief.Data(&sum), report.Venn{}, report.Reasons{}
	err = errors.Join(
		args.addCategories(ctx, job, &data, &sum),
		store.EachRow(ctx, job.Store, schemas.Terms, args.Parts, func(t schemas.Term) { venn.Add(t.Term, t.Count, t.InPMI, t.InTagger, t.InLexicon) }),
		store.EachRow(ctx, job.Store, schemas.Rejects, args.Parts, func(r schemas.Reject) { reasons.Add(r.Reason) }),
	)
	if err != nil {
		return "", err
	}
	data.Zipf, data.Sources, data.Input.Reasons = report.Zipf(totals.Aspects), venn.Sources(), reasons.Counts()
	encoded, err := json.Marshal(data)
	if err != nil {
		return "", err
	}
	return store.PutBlob(ctx, job.Store, encoded)
}

func (args GatherArgs) addCategories(ctx context.Context, job *workers.Job, data *report.Data, sum *report.Tally) error {
	model, err := workers.Shared(ctx, job, "categories", args.Categories)
	if err != nil || args.Categories == "" {
		return err
	}
	terms := map[string][]report.Count{}
	err = store.EachRow(ctx, job.Store, schemas.CategoryTerms, args.Parts, func(t schemas.CategoryTerm) {
		terms[t.Category] = append(terms[t.Category], report.Count{Name: t.Term, Count: int(t.Count)})
	})
	if err != nil {
		return err
	}
	sorter := model.Table.Sorter(0)
	return store.EachRow(ctx, job.Store, schemas.CategoryTotals, args.Parts, func(c schemas.CategoryTotal) {
		category := report.Category{Name: c.Category, Sentences: int(c.Sentences), Positive: int(c.Positive), Negative: int(c.Negative), Terms: terms[c.Category]}
		data.AddCategory(category, sum, func(sentence string) []report.Mark { return shades(sorter, c.Category, sentence) })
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
