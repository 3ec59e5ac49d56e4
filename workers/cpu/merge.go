package cpu

import (
	"context"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// MergeArgs is the input of a stage that adds up counts.
type MergeArgs[T any] struct {
	Counts []schemas.Value[T]
}

// MergeStage adds up counts of type T.
type MergeStage[T any] = workers.Stage[MergeArgs[T], schemas.Value[T]]

func mergeStage[T any](name string, merge func(into *T, other T)) MergeStage[T] {
	return MergeStage[T]{Name: name, Role: workers.CPU, Version: 1,
		Run: func(ctx context.Context, job *workers.Job, args MergeArgs[T]) (schemas.Value[T], error) {
			var sum T
			for _, stored := range args.Counts {
				counts, err := store.LoadValue(ctx, job.Store, stored)
				if err != nil {
					return "", err
				}
				merge(&sum, counts)
			}
			return store.SaveValue(ctx, job.Store, sum)
		},
	}
}
