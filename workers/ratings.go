package workers

import (
	"context"
	"strings"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

// Rating returns what the rating models keep of a review, if it has stars and an item. With no user, it is anonymous.
func Rating(review schemas.Review) (ratings.Rating, bool) {
	if review.Rating == nil || review.ItemID == "" {
		return ratings.Rating{}, false
	}
	rating := ratings.Rating{
		ReviewID: review.ReviewID, User: review.UserID, Item: review.ItemID, Stars: float32(*review.Rating), TextStars: float32(*review.Rating),
		Text: ratings.Fingerprint(review.Text), Words: int32(len(strings.Fields(review.Text))),
	}
	if !review.Time.IsZero() {
		rating.Time = review.Time.Unix()
	}
	return rating, true
}

// Table reads the ratings of the whole corpus.
func (j *Job) Table(ctx context.Context, shards []schemas.Distilled, rules ratings.Rules) (*ratings.Table, error) {
	var all []ratings.Rating
	load := func(ctx context.Context, shard schemas.Distilled) ([]ratings.Rating, error) {
		return store.LoadRows(ctx, j.Store, shard.Ratings)
	}
	err := store.ReadAhead(ctx, shards, load, func(shard schemas.Distilled, rows []ratings.Rating) {
		for i, rating := range rows {
			if rating.ReviewID != "" && !shard.Dead.Has(i) {
				all = append(all, rating)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return ratings.NewTable(all, rules), nil
}

// Evidence reads a shard's live reviews. To save reading their vectors, leave those out of the shard.
func (j *Job) Evidence(ctx context.Context, shard schemas.Distilled) ([]apre.Evidence, error) {
	rows, err := store.LoadRows(ctx, j.Store, shard.Remarks)
	if err != nil {
		return nil, err
	}
	vectors, err := store.LoadRows(ctx, j.Store, shard.Vectors)
	if err != nil {
		return nil, err
	}
	if vectors == nil {
		vectors = make([]apre.Vectors, len(rows))
	}
	evidence := make([]apre.Evidence, 0, len(rows))
	for i, remarks := range rows {
		if remarks.Item != "" && !shard.Dead.Has(i) {
			evidence = append(evidence, remarks.Evidence(vectors[i]))
		}
	}
	return evidence, ctx.Err()
}
