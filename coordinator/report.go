package coordinator

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"

	"aspectmill/internal/apre/serve"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/report"
	"aspectmill/internal/reviews"
	"aspectmill/results/predictor"
	"aspectmill/schemas"
)

// writeReport adds the facts of this run, which no task may depend on, and stores the page.
func (r *run) writeReport(ctx context.Context, key string, data *report.Data) (err error) {
	m := &r.manifest
	data.Made, data.NoPairs = m.Finished.Format("2 January 2006"), !r.wants(PairsStep)
	data.Input.Taken, data.Input.Rejected, data.Input.NotEnglish = m.Rows.Taken, m.Rows.Rejected, m.Rows.NotEnglish
	data.Input.Reviews = m.Rows.Reviews
	for _, input := range m.Inputs {
		layout := reviews.Layout{Format: input.Format, Columns: input.Columns}
		name := path.Base(filepath.ToSlash(input.File)) // the folders may name a person or a bucket
		data.Input.Files = append(data.Input.Files, report.File{Name: name, Layout: layout.String()})
	}
	data.Input.Notes = r.omissions(data)
	if data.Ratings, err = r.reportRatings(ctx); err != nil {
		return err
	}
	for _, stage := range m.Stages {
		data.Stages = append(data.Stages, report.Stage{Name: stage.Stage, Seconds: stage.Seconds, Tasks: stage.Tasks, Reused: stage.Reused})
	}
	var page bytes.Buffer
	if err := report.Render(&page, *data); err != nil {
		return err
	}
	return r.Store.Put(ctx, key, page.Bytes())
}

// omissions says what the run left out, and why.
func (r *run) omissions(data *report.Data) (notes []string) {
	if rows := r.manifest.Rows; rows.UnreadableRatings+rows.UnreadableDates > 0 {
		notes = append(notes, fmt.Sprintf("Unreadable, and left null in their reviews: %d of the ratings and %d of the dates.", rows.UnreadableRatings, rows.UnreadableDates))
	}
	if data.Input.Items == 0 {
		notes = append(notes, "No items are compared: the reviews name none.")
	}
	if len(data.Months) == 0 {
		notes = append(notes, "No trends or changes: the reviews have no dates.")
	}
	if data.Corpus.Rating == 0 {
		notes = append(notes, "No costs in stars: the reviews have no ratings.")
	}
	for _, step := range Steps {
		if reason := r.manifest.Skipped[step]; reason != "" {
			notes = append(notes, fmt.Sprintf("The %s step was left out: %s.", step, reason))
		}
	}
	return notes
}

// reportRatings returns the report's section on ratings, or nil if the run predicts none.
func (r *run) reportRatings(ctx context.Context) (*report.Ratings, error) {
	figures := r.manifest.Ratings
	if figures == nil {
		return nil, nil
	}
	section := &report.Ratings{
		HeldOut: figures.Test, Model: figures.APRE.MSE, Biases: figures.Biases.MSE, Mean: figures.Mean.MSE,
		Gain: figures.APRE.Gain, Margin: figures.APRE.High - figures.APRE.Gain,
	}
	for _, epoch := range figures.Curve.Epochs {
		section.Curve = append(section.Curve, report.Epoch{Train: epoch.Training, Validation: epoch.Validation})
	}
	served, err := store.LoadValue(ctx, r.Store, schemas.Value[schemas.Served](r.files[schemas.ServedKey]))
	if err != nil {
		return nil, err
	}
	example, found, err := predictor.New(r.Store, served).Example(ctx)
	if found {
		section.Example = workedExample(example)
	}
	return section, err
}

func workedExample(e serve.Explanation) *report.Explanation {
	first := func(quotes []string) []report.Quote {
		if len(quotes) == 0 {
			return nil
		}
		return []report.Quote{{Parts: []report.Part{{Text: quotes[0]}}}}
	}
	example := &report.Explanation{
		ItemName: cmp.Or(e.ItemName, e.Item), Rating: e.Rating, Base: e.Base, UserBias: e.UserBias, ItemBias: e.ItemBias, Implicit: e.Implicit + e.Rest(),
	}
	for _, reason := range e.Reasons() {
		example.Aspects = append(example.Aspects, report.Contribution{
			Aspect: reason.Aspect, Stars: reason.Contribution, UserQuotes: first(reason.UserQuotes), ItemQuotes: first(reason.ItemQuotes),
		})
	}
	return example
}
