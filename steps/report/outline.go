package report

import (
	"context"

	"aspectmill/internal/aspe"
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
	Parts    []schemas.Part                   // of aspects and changes
	Items    schemas.Value[report.Comparison] // empty until they are compared
}

// open is load, for a task.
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
	var aspects []report.Listed
	if err := store.EachRow(ctx, s, schemas.Aspects, args.Parts, func(a schemas.Aspect) { aspects = append(aspects, listed(a, totals)) }); err != nil {
		return nil, err
	}
	outline := report.NewOutline(args.Keep, overview, aspects)
	if err := store.EachRow(ctx, s, schemas.Changes, args.Parts, func(c schemas.Change) { outline.AddChange(reportChange(c), c.ExampleReviewID) }); err != nil {
		return nil, err
	}
	items, err := store.LoadValue(ctx, s, args.Items)
	outline.SetItems(items)
	return outline, err
}

func listed(a schemas.Aspect, totals pairs.Totals) report.Listed {
	row := report.Listed{
		Name: a.Aspect, Variants: a.Variants, Opinions: totals.Aspects[a.Aspect].Opinions,
		Mentions: int(a.Mentions), Positive: int(a.Positive), Negative: int(a.Negative),
	}
	if a.Impact != nil {
		row.Impact = &report.Impact{Stars: *a.Impact, Low: *a.ImpactLow, High: *a.ImpactHigh}
	}
	return row
}

func reportChange(c schemas.Change) report.Change {
	before, after, praise := c.NegativeBefore, c.NegativeAfter, c.Polarity == string(aspe.Positive)
	if praise {
		before, after = c.PositiveBefore, c.PositiveAfter
	}
	return report.Change{
		ItemID: c.ItemID, Aspect: c.Aspect, Period: c.Period, Praise: praise,
		Before: float64(before) / float64(c.ReviewsBefore), After: float64(after) / float64(c.ReviewsAfter),
	}
}
