package gc

import (
	"context"
	"errors"
	"io/fs"

	"aspectmill/results"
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
	kept, same := map[string]bool{"": true}, true
	err := results.EachRow(ctx, latest, schemas.Rejects, func(reject schemas.Reject) { kept[reject.Excerpt] = true })
	if err == nil {
		err = results.EachRow(ctx, run, schemas.Rejects, func(reject schemas.Reject) { same = same && kept[reject.Excerpt] })
	}
	if errors.Is(err, fs.ErrNotExist) { // an earlier gc emptied the run
		return false, nil
	}
	return same, err
}
