package coordinator

import (
	"context"

	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers/cpu"
)

// changes publishes the changes and trends tables, where reviews have times.
func (r *run) changes(ctx context.Context, partitions []cpu.SummariseArgs) error {
	lastDay := r.corpus.LastDay
	if lastDay.IsZero() {
		return nil
	}
	tracked, err := each(ctx, r, cpu.Track, partitions, func(partition cpu.SummariseArgs) cpu.TrackArgs {
		return cpu.TrackArgs{Items: partition.Items, LastDay: lastDay}
	})
	if err != nil {
		return err
	}
	parts, err := one(ctx, r, cpu.Changes, cpu.ChangesArgs{Partitions: tracked, LastDay: lastDay})
	r.addParts(parts...)
	return err
}

// renames publishes how the aspects' names differ from the last run's.
func (r *run) renames(ctx context.Context, model schemas.Value[aspe.Model]) error {
	r.aspectNames = model
	if r.previous.Aspects == "" || r.previous.Aspects == schemas.Blob(model) {
		return nil
	}
	// No task does this, since its record would keep the old model, and so deleted reviews' words, from gc.
	before, err := store.LoadValue(ctx, r.Store, schemas.Value[aspe.Model](r.previous.Aspects))
	if err != nil {
		return err
	}
	after, err := store.LoadValue(ctx, r.Store, model)
	if err != nil {
		return err
	}
	var rows []schemas.Rename
	for _, variant := range after.Variants() {
		if row := (schemas.Rename{Variant: variant, Before: before.Name(variant), After: after.Name(variant)}); row.Before != row.After {
			rows = append(rows, row)
		}
	}
	part, err := store.SavePart(ctx, r.Store, schemas.Renames, rows)
	r.addParts(part)
	return err
}
