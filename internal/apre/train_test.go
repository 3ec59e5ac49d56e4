package apre

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/apre/planted"
	"aspectmill/internal/apre/ratings"
)

func TestPlantedTastesAreLearntAndExplained(t *testing.T) {
	corpus := planted.New(1, 300, 60, 10)
	f := newFixture(t, corpus.Reviews)
	f.Epochs = 6
	network, evaluation := f.trained(t)
	assert.Less(t, evaluation.APRE.MSE, evaluation.Biases.MSE/2)

	model, owners := f.serve(t, network, ratings.Training)
	right, all := 0.0, 0.0
	for _, row := range f.Sample.Test {
		e := model.Explain(owners[ratings.User][row.User], owners[ratings.Item][row.Item])
		require.InDelta(t, evaluation.Predict(row), e.Unclamped, 1e-4, "serving must agree with the trained graph")
		for _, reason := range e.Aspects {
			if aspect := slices.Index(planted.Aspects, reason.Aspect); slices.Contains(corpus.Cares[row.User], aspect) && reason.Contribution*float64(corpus.Quality[row.Item][aspect]) > 0 {
				right++
			}
		}
		all += 2
	}
	assert.Greater(t, right/all, 0.9)
}

// Each text gives its own stars away and says nothing of any other review's, so any gain would be a leak.
func TestNothingIsTrustedWhereThereIsNothingToLearn(t *testing.T) {
	reviews, random := planted.New(2, 200, 200, 8).Reviews, rand.New(rand.NewPCG(1, 1))
	for i, j := range random.Perm(len(reviews)) {
		reviews[i].Text, reviews[j].Text, reviews[i].Rating, reviews[j].Rating = reviews[j].Text, reviews[i].Text, reviews[j].Rating, reviews[i].Rating
	}
	network, evaluation := newFixture(t, reviews).trained(t)
	assert.Zero(t, network.Trust)
	assert.InEpsilon(t, evaluation.Biases.MSE, evaluation.APRE.MSE, 0.03)
	for _, epoch := range network.Curve.Epochs {
		assert.Greater(t, epoch.Training, 0.8*evaluation.Mean.MSE, "a target's text reached its own profiles")
	}
}

func TestCopiesOfATargetsTextStayOutOfItsProfiles(t *testing.T) {
	var all []ratings.Rating
	for user := range 50 {
		for item := range 6 { // the first three are variants, with one text
			all = append(all, ratings.Rating{ReviewID: fmt.Sprint(user, "/", item), User: planted.User(user), Item: planted.Item(item), Stars: 4, Text: uint64(10*user + max(item, 2)), Words: 5})
		}
	}
	sample := NewSample(ratings.NewTable(all, ratings.Rules{}), DefaultSettings)
	sources := map[*Review]*ratings.Row{}
	for _, row := range sample.Training {
		sources[sample.Reviews[row.ReviewID]] = row
	}
	seen := 0
	check := func(target *ratings.Row, b batch) {
		for _, review := range slices.Concat(b.histories[ratings.User][0], b.histories[ratings.Item][0]) {
			source := sources[review]
			require.False(t, source.User == target.User && source.Text == target.Text, "%s informs %s", source.ReviewID, target.ReviewID)
			seen++
		}
	}
	for _, row := range sample.Training {
		check(row, sample.trainingBatch([]*ratings.Row{row}, 30, rand.New(rand.NewPCG(1, 1))))
	}
	for _, row := range slices.Concat(sample.Validation, sample.Test) {
		check(row, sample.heldOutBatch([]*ratings.Row{row}))
	}
	assert.Greater(t, seen, len(all))
}

func placeholderSample(reviews int) *Sample {
	all := make([]ratings.Rating, reviews)
	for i := range all {
		all[i] = ratings.Rating{ReviewID: fmt.Sprint(i), User: "A1", Item: planted.Item(i % 100), Stars: float32(1 + i%5), Words: 2}
	}
	return NewSample(ratings.NewTable(all, ratings.Rules{}), DefaultSettings)
}

func BenchmarkPlaceholder(b *testing.B) {
	for _, reviews := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(reviews), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				placeholderSample(reviews)
			}
		})
	}
}

func TestAPlaceholderHasNoHistory(t *testing.T) {
	sample := placeholderSample(50_000)
	b := sample.trainingBatch(sample.Training[:1], 30, rand.New(rand.NewPCG(1, 1)))
	assert.Empty(t, b.histories[ratings.User][0])
	assert.LessOrEqual(t, len(sample.Reviews), 100*4*DefaultSettings.History)
}

// flakyCheckpoints fail after their second save.
type flakyCheckpoints struct {
	saved []byte
	saves int
}

var errCrash = errors.New("crash")

func (c *flakyCheckpoints) Checkpoint(context.Context) ([]byte, error) { return c.saved, nil }

func (c *flakyCheckpoints) SaveCheckpoint(_ context.Context, data []byte) error {
	if c.saved, c.saves = data, c.saves+1; c.saves == 2 {
		return errCrash
	}
	return nil
}

func TestTrainingResumesExactly(t *testing.T) {
	f := newFixture(t, planted.New(4, 100, 30, 8).Reviews)
	f.Epochs = 4
	whole, _ := f.trained(t)

	checkpoints := &flakyCheckpoints{}
	f.Checkpoints = checkpoints
	_, err := f.Train(t.Context())
	require.ErrorIs(t, err, errCrash)
	resumed, _ := f.trained(t)
	assert.Equal(t, whole, resumed)
	assert.Equal(t, f.Epochs, checkpoints.saves, "no epoch is done twice")
}
