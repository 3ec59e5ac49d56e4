package cpu

import (
	"context"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// List writes a shard's part of the reviews table.
var List = workers.Stage[ListArgs, ListResult]{Name: "list", Role: workers.CPU, Version: 1, Run: list}

// ListArgs is the input of List.
type ListArgs struct {
	Shard schemas.Shard
	Keep  []string
}

// ListResult is the output of List.
type ListResult struct {
	Reviews    schemas.Part
	NotEnglish int
}

func list(ctx context.Context, job *workers.Job, args ListArgs) (result ListResult, err error) {
	args.Shard.Findings = ""
	rows, err := job.Outlined(ctx, args.Shard)
	if err != nil {
		return result, err
	}
	table := make([]schemas.ReviewRow, len(rows))
	for i, row := range rows {
		table[i] = schemas.ReviewRow{Review: row.Review, English: row.English, Copy: row.Copy}
		if !table[i].English {
			result.NotEnglish++
		}
	}
	kept := store.KeptColumns(schemas.Reviews, args.Keep, func(i int) []string { return rows[i].Kept })
	result.Reviews, err = store.SavePart(ctx, job.Store, schemas.Reviews, table, kept...)
	return result, err
}
