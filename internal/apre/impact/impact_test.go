package impact

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// simulate has a complaint about aspect 0 cost 1.5 stars. One about aspect 1 costs nothing, but mostly comes with it.
func simulate(random *rand.Rand, reviews int, into ...*Counts) {
	for range reviews {
		stars, stances := 4+0.7*random.NormFloat64(), []Stance(nil)
		serious := random.IntN(5) == 0
		if serious {
			stars, stances = stars-1.5, append(stances, Stance{0, true}, Stance{0, true})
		}
		if serious && random.IntN(4) > 0 || random.IntN(10) == 0 {
			stances = append(stances, Stance{1, true})
		}
		for _, counts := range into {
			counts.Add(stars, stances)
		}
	}
}

func TestEffectsAreOtherThingsEqualAndTheirIntervalsHold(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	covered := 0
	for range 100 {
		counts := NewCounts(3)
		simulate(random, 5000, counts)
		aspects, err := counts.Fit()
		require.NoError(t, err)
		for a, truth := range []float64{-1.5, 0} {
			require.Less(t, aspects[a].Complaint.Margin, 0.1)
			if math.Abs(aspects[a].Complaint.Stars-truth) < aspects[a].Complaint.Margin {
				covered++
			}
		}
		require.False(t, aspects[2].Complaint.Measured())
	}
	assert.Greater(t, covered, 180)
}

func TestCountsMerge(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	whole, first, second := NewCounts(2), NewCounts(2), NewCounts(2)
	simulate(random, 100, whole, first)
	simulate(random, 50, whole, second)
	var sum Counts
	sum.Merge(*second)
	sum.Merge(*first)
	assert.Equal(t, *whole, sum)
}

func TestNoRatingsNoEffects(t *testing.T) {
	aspects, err := NewCounts(2).Fit()
	require.NoError(t, err)
	assert.Equal(t, make([]Aspect, 2), aspects)
}
