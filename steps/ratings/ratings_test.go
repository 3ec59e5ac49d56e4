package ratings_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/gc"
	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/apre/planted"
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/reviews"
	"aspectmill/results/predictor"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

func newRatingsJob(t *testing.T) *jobtest.Job {
	j := jobtest.New(t)
	j.Steps, j.Ratings.Tokens.Sample, j.Ratings.Tokens.Width, j.Ratings.Network.Epochs = []string{plan.Ratings}, 8000, 8, 4
	return j
}

func explain(t *testing.T, p *predictor.Predictor, user, item string) serve.Explanation {
	e, err := p.Explain(t.Context(), user, item)
	require.NoError(t, err)
	return e
}

func TestRatingsOnPlantedTastes(t *testing.T) {
	const users, items = 250, 40
	corpus := planted.New(1, users, items, 8)
	for i, review := range planted.New(2, 100, items, 1).Reviews { // ids that no list has, and a rating with none
		user := []string{"u-0000", "u-0000", "u-0000", "u-0000", "listed", ""}[i%6]
		corpus.Reviews = append(corpus.Reviews, planted.Review{ID: fmt.Sprint("anonymous", i), User: user, Item: planted.Item(i % 20), Rating: review.Rating, Text: "The box is fine."})
	}
	j := jobtest.Write(newRatingsJob(t), corpus.Reviews)
	j.Ratings.Placeholders = []string{"listed"}
	outcome := j.Run()
	p := j.Predictor()

	t.Run("the error is under half of tuned biases'", func(t *testing.T) {
		assert.Less(t, outcome.Ratings.APRE.MSE, outcome.Ratings.Biases.MSE/2)
		assert.Equal(t, outcome.Ratings.APRE.MSE, outcome.Report.Ratings.Model)
		assert.NotEmpty(t, outcome.Report.Ratings.Example.Aspects)
		assert.Len(t, jobtest.Rows(j, schemas.Predictions), outcome.Ratings.Validation+outcome.Ratings.Test)
		for _, name := range []string{"tokens", "user", "item", "heads"} {
			assert.FileExists(t, filepath.Join(j.Out, "latest", "model", name+".onnx"))
		}
	})

	t.Run("cared-for aspects get the right sign on unseen pairs", func(t *testing.T) {
		right, all := 0.0, 0.0
		for u := range users {
			user, item := planted.User(u), planted.Item(u%items)
			e := explain(t, p, user, item)
			if e.Reviewed {
				continue
			}
			sum := e.Base + e.UserBias + e.ItemBias + e.Implicit
			for _, reason := range e.Aspects {
				sum += reason.Contribution
				aspect := slices.Index(planted.Aspects, reason.Aspect)
				if slices.Contains(corpus.Cares[user], aspect) && reason.Contribution*float64(corpus.Quality[item][aspect]) > 0 {
					right++
					require.Contains(t, reason.UserQuotes[0], reason.Aspect)
				}
			}
			require.InDelta(t, e.Unclamped, sum, 1e-6)
			all += 2
		}
		assert.Greater(t, right/all, 0.9)
	})

	t.Run("matches are good at what the user cares about", func(t *testing.T) {
		checkPlantedMatches(t, p, corpus)
		assert.Greater(t, outcome.Report.Ratings.Ranking.Match.NDCG, 1.5*outcome.Ratings.Ranking.Popularity.NDCG)
	})

	t.Run("the best rated are unreviewed, good and reasoned", func(t *testing.T) {
		user := planted.User(0)
		best, err := p.BestRated(t.Context(), user, 3)
		require.NoError(t, err)
		require.Len(t, best, 3)
		for _, r := range best {
			assert.False(t, explain(t, p, user, r.Item).Reviewed)
			assert.Equal(t, 2, corpus.Quality[r.Item][corpus.Cares[user][0]]+corpus.Quality[r.Item][corpus.Cares[user][1]])
			assert.NotEmpty(t, r.Reasons[0].ItemQuotes)
		}
	})

	t.Run("new users and items are cold", func(t *testing.T) {
		var out strings.Builder
		require.NoError(t, p.Stream(t.Context(), "pairs", strings.NewReader("user0,item0\nnew,item0\nuser0,new\nnew,new\n,item0\n"), reviews.Options{}, &out))
		assert.Regexp(t, `^.*"cold":false}\n(.*"cold":true}\n){4}$`, out.String())
		assert.InDelta(t, 3, explain(t, p, "new", "new").Rating, 0.5)
		assert.NotEqual(t, explain(t, p, "new", "item0").Rating, explain(t, p, "new", "item1").Rating)
	})

	t.Run("placeholders have no bias, profile or quotes", func(t *testing.T) {
		require.Equal(t, []string{"", "listed", "u-0000"}, outcome.Ratings.Placeholders)
		for _, user := range outcome.Ratings.Placeholders {
			e := explain(t, p, user, "item0")
			assert.True(t, e.Cold && e.Anonymous)
			assert.Zero(t, e.UserBias)
			assert.Equal(t, recommend(t, p, "new", 1)[0].Reasons, recommend(t, p, user, 1)[0].Reasons)
			assert.Equal(t, explain(t, p, "listed", "item0").Rating, e.Rating)
			assert.False(t, slices.ContainsFunc(e.Aspects, func(r serve.Reason) bool { return r.User.Mentions > 0 || len(r.UserQuotes) > 0 }))
		}
	})

	t.Run("a night takes in what changed, and keeps the network", func(t *testing.T) {
		night := slices.DeleteFunc(slices.Clone(corpus.Reviews), func(r planted.Review) bool { return r.User == "user1" })
		night = append(night, planted.Review{ID: "late", User: "newcomer", Item: "item0", Rating: 1, Text: "The strap is dreadful."})
		for _, rows := range [][]planted.Review{night, append(night, planted.Review{ID: "later", User: "user0", Item: "novelty", Rating: 5, Text: "Fine."})} {
			outcome := jobtest.Write(j, rows).Run()
			assert.Equal(t, 1, jobtest.TasksDone(outcome, "analyze.encode-reviews"))
			assert.False(t, slices.ContainsFunc(outcome.Stages, func(s schemas.StageCost) bool {
				return s.Stage == "ratings.train-heads" || s.Stage == "ratings.train-token-layers"
			}))
			_, err := gc.Run(t.Context(), j.Out, gc.Options{KeepRuns: 1})
			require.NoError(t, err)

			p := j.Predictor()
			assert.True(t, explain(t, p, "user1", "item0").Cold)
			cares := explain(t, p, "newcomer", "item1").Cares(5)
			require.Len(t, cares, 1)
			assert.Equal(t, []string{"The strap is dreadful."}, cares[0].UserQuotes)
		}
	})
}

// The held-out review is one of three that its user posted under variants of an item.
func TestNeitherAHeldOutReviewNorItsCopiesMoveItsPrediction(t *testing.T) {
	rows := planted.New(3, 100, 20, 6).Reviews
	for i := range rows {
		rows[i].Text += fmt.Sprintf(" Order %d.", i)
		if i < 6*30 && i%6 >= 4 {
			rows[i].Text, rows[i].Rating = rows[i-1].Text, rows[i-1].Rating
		}
	}
	j := jobtest.Write(newRatingsJob(t), rows)
	j.Retrain, j.Ratings.Network.Aspects = true, len(planted.Aspects) // "pedal" must not join the list
	require.NotZero(t, j.Run().Ratings.Trust, "the channels must be served for a leak through them to show")
	before := jobtest.Rows(j, schemas.Predictions)

	find := func(predictions []schemas.Prediction, id string) (schemas.Prediction, bool) {
		i := slices.IndexFunc(predictions, func(p schemas.Prediction) bool { return p.ReviewID == id })
		return predictions[max(i, 0)], i >= 0
	}
	for first := 3; first < 6*30; first += 6 {
		held, isHeld := find(before, rows[first].ID)
		_, second := find(before, rows[first+1].ID)
		_, third := find(before, rows[first+2].ID)
		if !isHeld || held.Split != "test" || held.Rating == 1 || second || third {
			continue
		}
		for i := range 3 {
			rows[first+i].Rating, rows[first+i].Text = 1, "Awful, awful pedal."
		}
		jobtest.Write(j, rows).Run()
		after, _ := find(jobtest.Rows(j, schemas.Predictions), held.ReviewID)
		assert.Equal(t, 1.0, after.Rating)
		assert.InDelta(t, held.Predicted, after.Predicted, 2e-5)
		return
	}
	require.Fail(t, "no test review has its two copies among the training ones")
}
