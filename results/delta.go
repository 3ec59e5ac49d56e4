package results

import (
	"context"
	"fmt"
	"io"
	"slices"

	"aspectmill/internal/platform/columnar"
	"aspectmill/internal/platform/spill"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

// ReloadError means that the store cannot say which reviews have changed since a run.
type ReloadError struct{ Since, Reason string }

func (e ReloadError) Error() string {
	return fmt.Sprintf("full reload needed: the changes since run %s are not known, as %s; load every table whole", e.Since, e.Reason)
}

// ExportDelta writes, in one of Export's formats, the reviews that differ between an earlier run and this one.
// If they are not known, it writes nothing.
func (r *Run) ExportDelta(ctx context.Context, w io.Writer, since, format string) error {
	out, err := newExporter(w, format)
	if err != nil {
		return err
	}
	parts, err := r.deltasSince(ctx, since)
	if err != nil {
		return err
	}
	var changes spill.Groups // by id, oldest first
	defer changes.Close()
	for _, part := range parts {
		data, err := store.GetBlob(ctx, r.Store, part)
		if isDamagedBlob(err) {
			return schemas.InputError{Err: ReloadError{since, err.Error()}}
		} else if err != nil {
			return err
		}
		rows, err := columnar.DecodeParquet[schemas.DeltaRow](data)
		if err != nil {
			return err
		}
		for _, row := range rows {
			changes.Add([]byte(row.ReviewID), append([]byte{row.Change[0]}, row.ReviewID...))
		}
	}

	const batchRows = 4096
	var batch []schemas.DeltaRow
	err = changes.Drain(ctx, func(records [][]byte) error {
		if change := netChange(records[0][0], records[len(records)-1][0]); change != "" {
			batch = append(batch, schemas.DeltaRow{ReviewID: string(records[0][1:]), Change: change})
		}
		if len(batch) < batchRows {
			return nil
		}
		defer func() { batch = nil }()
		return out.write(columnar.Record(batch))
	})
	if err == nil {
		err = out.write(columnar.Record(batch))
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// netChange sums up a review's changes from the initials of the first and the last. It is "" for one that came and went.
func netChange(first, last byte) string {
	switch was, is := first != 'a', last != 'r'; {
	case was && is:
		return "changed"
	case was:
		return "removed"
	case is:
		return "added"
	}
	return ""
}

// deltasSince returns the parts of the delta tables of the runs after one, up to this one, oldest first.
func (r *Run) deltasSince(ctx context.Context, since string) (parts []schemas.Blob, err error) {
	if !schemas.IsRunID(since) {
		return nil, schemas.InputError{Err: fmt.Errorf("--since %q is not a run's id, such as %s; give the `run` in the run.json that you last loaded", since, r.Run)}
	}
	if since == r.Run {
		return nil, nil
	}
	entries, err := r.Journal(ctx, func(entry schemas.JournalEntry) bool { return entry.Run != since })
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 || entries[len(entries)-1].Previous != since {
		reason := fmt.Sprintf("it is not among the runs that led to %s in the last %d days", r.Run, schemas.DeltaDays)
		return nil, schemas.InputError{Err: ReloadError{since, reason}}
	}
	for _, entry := range slices.Backward(entries) {
		if entry.FullReload {
			reason := fmt.Sprintf("run %s did not list them all (an older aspectmill made it, or it mended a damaged store)", entry.Run)
			return nil, schemas.InputError{Err: ReloadError{since, reason}}
		}
		parts = append(parts, entry.Delta...)
	}
	return parts, nil
}
