package baseline

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/ratings"
)

// checkers is rated 4 where the user's and the item's numbers have the same parity, and 2 elsewhere.
func checkers() *ratings.Table {
	var all []ratings.Rating
	for user := range 60 {
		for item := range 40 {
			all = append(all, ratings.Rating{ReviewID: fmt.Sprint(user, "/", item), User: fmt.Sprint(user), Item: fmt.Sprint(item), Stars: float32(4 - (user+item)%2*2)})
		}
	}
	return ratings.NewTable(all, ratings.Rules{})
}

func TestFactorisationFindsWhatBiasesCannot(t *testing.T) {
	table := checkers()
	biases := bias.FitPlain(table, table.Known(ratings.Training), bias.Penalties{8, 8})
	score := Compare("", table.Scale, table.Targets(ratings.Test), ByPair, Factorise(table, biases), biases.Predict)
	assert.Greater(t, score.Low, 0.9)
}

func TestIntervalCoversNoGainNineteenTimesInTwenty(t *testing.T) {
	table, random := checkers(), rand.New(rand.NewPCG(1, 1))
	guesser := func() Predictor {
		guesses := map[*ratings.Row]float64{}
		for _, row := range table.Targets(ratings.Test) {
			guesses[row] = 2 + 2*random.Float64()
		}
		return func(row *ratings.Row) float64 { return guesses[row] }
	}
	covered := 0
	for range 400 {
		if score := Compare("", table.Scale, table.Targets(ratings.Test), ByPair, guesser(), guesser()); score.Low < 0 && score.High > 0 {
			covered++
		}
	}
	assert.InDelta(t, 380, covered, 14)
}
