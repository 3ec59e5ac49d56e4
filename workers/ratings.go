package workers

import (
	"context"
	"strings"

	"aspectmill/internal/apre/ratings"
	"aspectmill/schemas"
)

// Rating returns what the rating models keep of a review, if it has stars, a user and an item.
func Rating(review schemas.Review) (ratings.Rating, bool) {
	if review.Rating == nil || review.UserID == "" || review.ItemID == "" {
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
func (j *Job) Table(ctx context.Context, blobs []schemas.Rows[ratings.Rating], rules ratings.Rules) (*ratings.Table, error) {
	var all []ratings.Rating
	for _, blob := range blobs {
		some, err := blob.Load(ctx, j.Store)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return ratings.NewTable(all, rules), nil
}
