package ratings_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/apre/planted"
	"aspectmill/internal/match"
	"aspectmill/results/predictor"
	"aspectmill/schemas"
)

func recommend(t *testing.T, p *predictor.Predictor, user string, top int) []match.Recommendation {
	list, err := p.Match(t.Context(), user, top)
	require.NoError(t, err)
	return list
}

// checkPlantedMatches holds the top item and its reasons to the truth.
func checkPlantedMatches(t *testing.T, p *predictor.Predictor, corpus planted.Corpus) {
	texts := map[string]string{} // all that a user wrote, or that was written of an item
	for _, r := range corpus.Reviews {
		texts[r.User], texts[r.Item] = texts[r.User]+r.Text, texts[r.Item]+r.Text
	}
	right := 0
	for user, cares := range corpus.Cares {
		best := recommend(t, p, user, 1)[0]
		require.False(t, explain(t, p, user, best.Item).Reviewed)
		named := 0
		for _, reason := range best.Reasons {
			if aspect := slices.Index(planted.Aspects, reason.Aspect); slices.Contains(cares, aspect) && reason.Counted && !reason.Warning {
				require.Equal(t, 1, corpus.Quality[best.Item][aspect], reason.Text)
				require.Contains(t, texts[best.Item], reason.ItemQuotes[0])
				require.Contains(t, texts[user], reason.UserQuotes[0])
				named++
			}
		}
		if named == 2 {
			right++
		}
	}
	assert.GreaterOrEqual(t, 10*right, 9*len(corpus.Cares), "the top item is good at both of the user's aspects, and the reasons name them")
}

// Nearly every user has one review, as in most real corpora.
func passersBy() []planted.Review {
	rows := planted.New(5, 1500, 30, 1).Reviews
	for i := range rows {
		rows[i].Text += fmt.Sprintf(" Order %d.", i)
	}
	return rows
}

func TestChannelsAreLeftOutWhereFewUsersReturn(t *testing.T) {
	rows := append(passersBy(), planted.Review{ID: "again", User: "user0", Item: "other", Rating: 5, Text: "Fine."})
	j := jobtest.Write(newRatingsJob(t), rows)
	outcome := j.Run()
	assert.Equal(t, "only 2 of the 1501 ratings are by users who rated another item, too few to train them on", outcome.Report.Ratings.LeftOut)
	assert.Empty(t, outcome.Ratings.Curve.Epochs)
	assert.Less(t, outcome.Ratings.APRE.MSE, outcome.Ratings.Mean.MSE)
	assert.Len(t, recommend(t, j.Predictor(), "user1", 5), 5)

	t.Run("a night's links follow its reviews, and the ranking is kept", func(t *testing.T) {
		for i := range 3 {
			for _, item := range []string{"other", "novelty"} {
				rows = append(rows, planted.Review{ID: fmt.Sprint(item, i), User: fmt.Sprint("late", i), Item: item, Rating: 5, Text: fmt.Sprint("The ", item, " is fine.")})
			}
		}
		together := func() bool {
			return slices.ContainsFunc(recommend(t, j.Predictor(), "user0", 40), func(r match.Recommendation) bool {
				return r.Item == "novelty" && r.Reasons[0].Text == "3 people who liked other, as you did, liked this"
			})
		}
		night := jobtest.Write(j, rows).Run()
		assert.False(t, slices.ContainsFunc(night.Stages, func(s schemas.StageCost) bool { return s.Stage == "ratings.learn-ranking" }))
		assert.Equal(t, outcome.Ratings.Ranking, night.Ratings.Ranking)
		assert.True(t, together())
		jobtest.Write(j, rows[:len(rows)-1]).Run()
		assert.False(t, together(), "two people are too few")
	})

	t.Run("a sample of the users gives everyone a bias", func(t *testing.T) {
		whole := j.Predictor()
		j.Ratings.Sample = 1000 // a night's tables then hold a sixth of the ratings
		sampled := j.Run()
		assert.Equal(t, 250, sampled.Ratings.Training+sampled.Ratings.Validation+sampled.Ratings.Test)
		apart := 0.0
		for _, row := range rows[:100] {
			before, after := explain(t, whole, row.User, row.Item), explain(t, j.Predictor(), row.User, row.Item)
			require.NotZero(t, after.UserBias)
			require.Equal(t, before.ItemReviews, after.ItemReviews)
			apart += math.Abs(before.Rating-after.Rating) / 100
		}
		assert.Less(t, apart, 0.2)
	})
}
