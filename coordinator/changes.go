package coordinator

import (
	"context"

	"aspectmill/internal/aspe"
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
	if before := r.previous.Aspects; before == "" || before == model {
		return nil
	}
	part, err := one(ctx, r, cpu.Renames, cpu.RenamesArgs{Before: r.previous.Aspects, After: model})
	r.addParts(part)
	return err
}
