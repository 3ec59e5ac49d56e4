package gpu

import (
	"context"
	"errors"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/workers"
	"aspectmill/workers/cpu"
)

// The stages of the default category method, which need sentence vectors.
var (
	// Choose finds or widens categories.
	Choose = workers.Stage[cpu.ChooseArgs, []suaex.Category]{Name: "choose", Role: workers.GPU, Version: 2, Run: choose}
	// Teach trains the classifier on the survey's examples, and distils it into the category table.
	Teach = workers.Stage[cpu.TableArgs, cpu.TableResult]{Name: "teach", Role: workers.GPU, Version: 2, Run: teach}
)

func choose(ctx context.Context, job *workers.Job, args cpu.ChooseArgs) (categories []suaex.Category, err error) {
	err = withSentenceEncoder(ctx, job, args.Encoder, func(embed suaex.Embed) (err error) {
		categories, err = cpu.Choose(ctx, job, args, embed)
		return err
	})
	return categories, err
}

func teach(ctx context.Context, job *workers.Job, args cpu.TableArgs) (result cpu.TableResult, err error) {
	domain, sample, err := args.Load(ctx, job)
	if err != nil {
		return result, err
	}
	model := schemas.CategoryModel{Sample: sample.Reviews}
	err = withSentenceEncoder(ctx, job, args.Encoder, func(embed suaex.Embed) (err error) {
		model.Table, err = suaex.FitBest(ctx, domain, args.Categories, sample.Examples, args.Settings, embed)
		return err
	})
	if err != nil {
		return result, err
	}
	result.Model, err = store.SaveValue(ctx, job.Store, model)
	return result, err
}

// withSentenceEncoder lends an encoder to use. It is needed twice in a run at most, so no worker keeps it loaded.
func withSentenceEncoder(ctx context.Context, job *workers.Job, model schemas.Model, use func(suaex.Embed) error) error {
	runtime, err := job.Runtime(ctx)
	if err != nil {
		return err
	}
	dir, err := job.ModelDir(ctx, model)
	if err != nil {
		return err
	}
	encoder, err := bert.NewEncoder(ctx, runtime, bert.Options{Name: dir, Int8: true})
	if err != nil {
		return err
	}
	return errors.Join(use(encoder.Embed), encoder.Close())
}
