package report

import (
	"context"
	"errors"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/report"
	"aspectmill/schemas"
	"aspectmill/steps/pairs"
	"aspectmill/workers"
)

// outlineArgs names what a report.Outline is made of.
type outlineArgs struct {
	Keep     []string
	Overview schemas.Value[report.Overview]
	Totals   schemas.Value[pairs.Totals]
	Parts    []schemas.Part                   // of outlineTables
	Items    schemas.Value[report.Comparison] // empty until they are compared
}

var outlineTables = []schemas.AnyTable{schemas.Themes, schemas.ThemeChanges, schemas.Aspects, schemas.Changes, schemas.CategoryTotals}

// open loads the outline in a task, whose worker reads the totals only once.
func (args outlineArgs) open(ctx context.Context, job *workers.Job) (*report.Outline, error) {
	totals, err := workers.Shared(ctx, job, "totals", args.Totals)
	if err != nil {
		return nil, err
	}
	return args.load(ctx, job.Store, totals)
}

func (args outlineArgs) load(ctx context.Context, s store.Store, totals pairs.Totals) (*report.Outline, error) {
	overview, err := store.LoadValue(ctx, s, args.Overview)
	if err != nil {
		return nil, err
	}
	var t report.Tables
	err = errors.Join(
		readAll(ctx, s, schemas.Themes, args.Parts, &t.Themes),
		readAll(ctx, s, schemas.ThemeChanges, args.Parts, &t.ThemeChanges),
		readAll(ctx, s, schemas.Aspects, args.Parts, &t.Aspects),
		readAll(ctx, s, schemas.Changes, args.Parts, &t.Changes),
		readAll(ctx, s, schemas.CategoryTotals, args.Parts, &t.Categories))
	if err != nil {
		return nil, err
	}
	outline := report.NewOutline(args.Keep, overview, t, totals.Aspects)
	items, err := store.LoadValue(ctx, s, args.Items)
	outline.SetItems(items)
	return outline, err
}

func readAll[T any](ctx context.Context, s store.Store, table schemas.Table[T], parts []schemas.Part, rows *[]T) error {
	return store.EachRow(ctx, s, table, parts, func(row T) { *rows = append(*rows, row) })
}
