package cpu

import (
	"context"
	"maps"
	"slices"

	"aspectmill/internal/aspe"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Renames writes the renames table.
var Renames = workers.Stage[RenamesArgs, schemas.Part]{Name: "renames", Role: workers.CPU, Version: 1, Run: renames}

// RenamesArgs is the input of Renames.
type RenamesArgs struct {
	Before, After schemas.Value[aspe.Model]
}

func renames(ctx context.Context, job *workers.Job, args RenamesArgs) (schemas.Part, error) {
	before, err := args.Before.Load(ctx, job.Store)
	if err != nil {
		return schemas.Part{}, err
	}
	after, err := args.After.Load(ctx, job.Store)
	if err != nil {
		return schemas.Part{}, err
	}
	variants := slices.AppendSeq(slices.Collect(maps.Keys(before.Names)), maps.Keys(after.Names))
	slices.Sort(variants)
	var rows []schemas.Rename
	for _, variant := range slices.Compact(variants) {
		if row := (schemas.Rename{Variant: variant, Before: before.Name(variant), After: after.Name(variant)}); row.Before != row.After {
			rows = append(rows, row)
		}
	}
	return schemas.Renames.Save(ctx, job.Store, rows)
}
