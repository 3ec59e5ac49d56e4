package cpu

import (
	"cmp"
	"context"
	"slices"
	"time"

	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/shifts"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages that follow opinion over time.
var (
	// Track tests one partition of the items for shifts, and sums their opinions by month.
	Track = workers.Stage[TrackArgs, schemas.Value[Tracked]]{Name: "track", Role: workers.CPU, Version: 1, Run: track}
	// Changes writes the changes and trends tables, once all the tests are known.
	Changes = workers.Stage[ChangesArgs, []schemas.Part]{Name: "changes", Role: workers.CPU, Version: 1, Run: changes}
)

// TrackArgs is the input of Track.
type TrackArgs struct {
	Items   []schemas.Rows[schemas.Voice]
	LastDay time.Time // of the corpus
}

// Tracked is the output of Track.
type Tracked struct {
	Tests  shifts.Tests
	Months map[string]*schemas.Totals
}

func (t *Tracked) month(name string) *schemas.Totals {
	if t.Months[name] == nil {
		t.Months[name] = &schemas.Totals{}
	}
	return t.Months[name]
}

func track(ctx context.Context, job *workers.Job, args TrackArgs) (schemas.Value[Tracked], error) {
	history, tracked := shifts.NewHistory(args.LastDay), Tracked{Months: map[string]*schemas.Totals{}}
	err := eachVoice(ctx, job, args.Items, func(voice schemas.Voice) {
		if voice.Time.IsZero() {
			return
		}
		var opinions []shifts.Opinion
		for _, mention := range voice.Mentions {
			if mention.Polarity() != aspe.Neutral {
				opinions = append(opinions, shifts.Opinion{Aspect: mention.Name, Complaint: mention.Polarity() == aspe.Negative, Quotability: mention.Quotability})
			}
		}
		history.Add(voice.Owner, voice.ReviewID, voice.Time, opinions)
		if !voice.Copy {
			tracked.month(voice.Time.Format("2006-01")).Add(voice)
		}
	})
	if err != nil {
		return "", err
	}
	for _, month := range tracked.Months {
		for _, tally := range month.Aspects {
			tally.Opinions = nil // a trend has only counts
		}
	}
	tracked.Tests = history.Test()
	return store.SaveValue(ctx, job.Store, tracked)
}

// ChangesArgs is the input of Changes.
type ChangesArgs struct {
	Partitions []schemas.Value[Tracked]
	LastDay    time.Time
}

func changes(ctx context.Context, job *workers.Job, args ChangesArgs) ([]schemas.Part, error) {
	all := Tracked{Months: map[string]*schemas.Totals{}}
	for _, partition := range args.Partitions {
		tracked, err := store.LoadValue(ctx, job.Store, partition)
		if err != nil {
			return nil, err
		}
		all.Tests.Merge(tracked.Tests)
		for name, month := range tracked.Months {
			all.month(name).Merge(*month)
		}
	}
	changes, err := store.SavePart(ctx, job.Store, schemas.Changes, changeRows(all.Tests.Discoveries(), args.LastDay))
	if err != nil {
		return nil, err
	}
	trends, err := store.SavePart(ctx, job.Store, schemas.Trends, trendRows(all.Months))
	return []schemas.Part{changes, trends}, err
}

func changeRows(found []shifts.Shift, lastDay time.Time) []schemas.Change {
	rows := make([]schemas.Change, len(found))
	for i, shift := range found {
		polarity := aspe.Positive
		if shift.Complaints {
			polarity = aspe.Negative
		}
		rows[i] = schemas.Change{
			ItemID: shift.Item, Aspect: shift.Aspect, Polarity: string(polarity),
			Period:        shift.From.Format(time.DateOnly) + "/" + lastDay.Format(time.DateOnly),
			ReviewsBefore: shift.Before.Reviews, PositiveBefore: shift.Before.Positive, NegativeBefore: shift.Before.Negative,
			ReviewsAfter: shift.After.Reviews, PositiveAfter: shift.After.Positive, NegativeAfter: shift.After.Negative,
			PValue: shift.P, ExampleReviewID: shift.Example,
		}
	}
	return rows
}

func trendRows(months map[string]*schemas.Totals) (rows []schemas.Trend) {
	for name, month := range months {
		for aspect, tally := range month.Aspects {
			rows = append(rows, schemas.Trend{
				Aspect: aspect, Month: name, Reviews: month.Reviews,
				Mentions: tally.Mentions, Positive: tally.Positive, Negative: tally.Negative, Neutral: tally.Neutral,
			})
		}
	}
	slices.SortFunc(rows, func(a, b schemas.Trend) int {
		return cmp.Or(cmp.Compare(a.Aspect, b.Aspect), cmp.Compare(a.Month, b.Month))
	})
	return rows
}
