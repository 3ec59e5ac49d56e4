package gc

import (
	"context"
	"errors"
	"io/fs"

	"aspectmill/coordinator/results"
	"aspectmill/internal/columnar"
	"aspectmill/schemas"
)

// markRuns keeps the last few runs. A run's files never change, so one that may hold text that
// has since gone keeps only its manifest.
func (c *collector) markRuns(ctx context.Context, latest *results.Run) error {
	runs, err := latest.History(ctx)
	if err != nil {
		return err
	}
	c.report.RunsKept = min(len(runs), c.options.KeepRuns)
	c.report.RunsRemoved = len(runs) - c.report.RunsKept

	stale := false
	for _, run := range runs[:c.report.RunsKept] {
		same, err := sameRejects(ctx, run, latest)
		if err != nil {
			return err
		}
		if folder := results.Folder(run.Run); run == latest || !stale && same {
			c.needed[folder] = true
		} else {
			c.needed[folder+schemas.ManifestKey] = true
			c.report.RunsEmptied++
		}
		stale = stale || run.Rows.Removed+run.Rows.Changed > 0
	}
	return nil
}

// sameRejects reports whether the excerpts in a run's rejects are all in the latest run's too.
func sameRejects(ctx context.Context, run, latest *results.Run) (bool, error) {
	kept := map[string]bool{"": true}
	for _, r := range []*results.Run{latest, run} {
		for n := range r.Tables[schemas.Rejects.Name()].Parts {
			data, err := r.File(ctx, results.PartName(schemas.Rejects.Name(), n))
			if errors.Is(err, fs.ErrNotExist) {
				return false, nil
			} else if err != nil {
				return false, err
			}
			rejects, err := columnar.DecodeParquet[schemas.Reject](data)
			if err != nil {
				return false, err
			}
			for _, reject := range rejects {
				if r != latest && !kept[reject.Excerpt] {
					return false, nil
				}
				kept[reject.Excerpt] = true
			}
		}
	}
	return true, nil
}
