package ratings

import (
	"context"
	"strings"

	"aspectmill/internal/apre/ratings"
	"aspectmill/schemas"
	"aspectmill/steps/analyze"
	"aspectmill/steps/plan"
	"aspectmill/steps/shard"
	"aspectmill/workers"
)

// loadTable reads the corpus's ratings or, past the rules' bound, those of a sample of its users.
func loadTable(ctx context.Context, job *workers.Job, shards []schemas.Shard, rules ratings.Rules) (*ratings.Table, error) {
	sample := shard.Reservoir[ratings.Rating]{Budget: rules.Most()}
	err := shard.Each(ctx, job, shards, func(row *shard.Row) {
		if isRating(row) {
			sample.Offer(ratings.Rank(row.ReviewID, row.UserID), func() (ratings.Rating, int) { return ratingOf(row), 1 })
		}
	})
	if err != nil {
		return nil, err
	}
	return ratings.NewTable(sample.Values(), rules), nil
}

// drawn is the ratings that the groups of shards have set aside, so that a night's tables need not read the corpus.
type drawn = plan.Partition[ratings.Rating]

// loadDrawn is loadTable for those.
func loadDrawn(ctx context.Context, job *workers.Job, from drawn, rules ratings.Rules) (*ratings.Table, error) {
	sample := shard.Reservoir[ratings.Rating]{Budget: rules.Most()}
	err := from.Each(ctx, job.Store, func(r ratings.Rating) {
		sample.Offer(ratings.Rank(r.ReviewID, r.User), func() (ratings.Rating, int) { return r, 1 })
	})
	if err != nil {
		return nil, err
	}
	return ratings.NewTable(sample.Values(), rules), nil
}

// isRating reports whether a row can be in a table. With no user, it is anonymous.
func isRating(row *shard.Row) bool { return row.Rating != nil && row.ItemID != "" }

func ratingOf(row *shard.Row) ratings.Rating {
	if row.TextHash == 0 { // the shard is not parsed yet
		row.ReviewFacts = analyze.FactsOf(row)
	}
	stars := float32(*row.Rating)
	return ratings.Rating{
		ReviewID: strings.Clone(row.ReviewID), User: strings.Clone(row.UserID), Item: strings.Clone(row.ItemID), // or each would keep its shard's alive
		Stars: stars, TextStars: textStars(row, stars), Text: row.TextHash, Words: row.Words, Time: seconds(row),
	}
}

// textStars falls back on the stars given where the token layers had no English text to read.
func textStars(row *shard.Row, given float32) float32 {
	if !row.English || len(row.Spans[schemas.TextField]) == 0 {
		return given
	}
	return row.TextStars
}

func seconds(row *shard.Row) int64 {
	if row.Time.IsZero() {
		return 0
	}
	return row.Time.Unix()
}
