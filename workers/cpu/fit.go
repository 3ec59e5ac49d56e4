package cpu

import (
	"context"

	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages that learn a corpus's sentiment terms and aspects.
var (
	// Count counts the words and candidates of some shards' live rows.
	Count = workers.Stage[CountArgs, schemas.Value[aspe.Counts]]{Name: "count", Role: workers.CPU, Version: 1, Models: aspe.Digest, Run: count}
	// MergeCounts adds up such counts.
	MergeCounts = mergeStage("merge-counts", (*aspe.Counts).Merge)
	// Fit finds the terms and aspects in the counts of the whole corpus.
	Fit = workers.Stage[FitArgs, FitResult]{Name: "fit", Role: workers.CPU, Version: 1, Models: aspe.Digest, Run: fit}
)

// CountArgs is the input of Count.
type CountArgs struct {
	Shards   []schemas.Shard
	Settings aspe.Settings
}

func count(ctx context.Context, job *workers.Job, args CountArgs) (schemas.Value[aspe.Counts], error) {
	var counts aspe.Counts
	for _, shard := range args.Shards {
		rows, err := job.Live(ctx, shard)
		if err != nil {
			return "", err
		}
		for _, row := range rows {
			for field := range schemas.Fields {
				if !row.Copy && len(row.Sentences[field]) > 0 {
					counts.Add(row.Doc(field), row.Candidates[field], args.Settings)
				}
			}
		}
	}
	return store.SaveValue(ctx, job.Store, counts)
}

// FitArgs is the input of Fit.
type FitArgs struct {
	Counts   schemas.Value[aspe.Counts]
	Settings aspe.Settings
}

// FitResult is the output of Fit.
type FitResult struct {
	Model schemas.Value[aspe.Model]
	Terms schemas.Part
}

func fit(ctx context.Context, job *workers.Job, args FitArgs) (result FitResult, err error) {
	counts, err := store.LoadValue(ctx, job.Store, args.Counts)
	if err != nil {
		return result, err
	}
	model := aspe.Fit(counts, args.Settings)
	terms := make([]schemas.Term, len(model.Terms))
	for i, term := range model.Terms {
		terms[i] = schemas.Term{
			Term: term.Term, Count: term.Count, PMIPolarity: term.PMIPolarity,
			InPMI: term.InPMI, InTagger: term.InTagger, InLexicon: term.InLexicon,
		}
	}
	if result.Terms, err = store.SavePart(ctx, job.Store, schemas.Terms, terms); err != nil {
		return result, err
	}
	result.Model, err = store.SaveValue(ctx, job.Store, model)
	return result, err
}
