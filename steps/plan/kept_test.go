package plan

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/schemas"
	"aspectmill/workers"
)

// nights keeps one model through runs on ranges of numbered reviews.
type nights struct {
	t       *testing.T
	state   schemas.State
	version int
}

// refits reports whether a run on the reviews from first up to end fits the model.
func (n *nights) refits(first, end int) (fitted bool) {
	corpus := Corpus{Reviews: end - first}
	for i := first; i < end; i++ {
		sum := sha256.Sum256(fmt.Append(nil, i))
		corpus.Sketch.Add(schemas.Hash(sum[:16]))
	}
	r := &Run{Previous: n.state}
	r.Begin(corpus)
	stage := workers.Stage[int, int]{Version: n.version}
	_, err := Keep(r, Kept{Name: "model", FittedBy: []workers.AnyStage{stage}}, func() (int, error) {
		fitted = true
		return 1, nil
	})
	require.NoError(n.t, err)
	n.state = r.Output().Next
	return fitted
}

func TestAKeptModelIsFittedAgainOnceMostOfItsReviewsHaveGone(t *testing.T) {
	for _, size := range []int{30, 30_000} {
		n := &nights{t: t}
		var refits []bool
		for night := range 5 { // a third is replaced each night
			refits = append(refits, n.refits(night*size/3, night*size/3+size))
		}
		require.Equal(t, []bool{true, false, true, false, true}, refits)
	}
}

func TestReviewsThatComeAndGoLeaveAKeptModelAlone(t *testing.T) {
	n := &nights{t: t}
	n.refits(0, 3000)
	for _, end := range []int{9000, 3000, 300_000, 2000} {
		require.False(t, n.refits(0, end), end)
	}
}

func TestAKeptModelFollowsTheStageThatFitsIt(t *testing.T) {
	n := &nights{t: t}
	n.refits(0, 10)
	n.version++
	require.True(t, n.refits(0, 10))
	require.False(t, n.refits(0, 10))
}
