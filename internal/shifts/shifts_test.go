package shifts

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var latest = time.Date(2024, 6, 30, 15, 0, 0, 0, time.UTC)

func TestFisherMatchesTheTeaTastingLady(t *testing.T) {
	require.InDelta(t, 2*17.0/70, table{1, 4, 3, 4}.p(), 1e-12)
	require.InDelta(t, 2*17.0/70, table{3, 4, 1, 4}.p(), 1e-12)
	require.InDelta(t, 2.0/70, table{1, 4, 3, 4}.leastP(), 1e-12)
}

// steady is a year of 40 items on which opinion does not move, but for the complaints about
// item 7's battery in the last 30 days, which have the given rate.
func steady(seed uint64, lateRate float64) *History {
	random, history := rand.New(rand.NewPCG(seed, 0)), NewHistory(latest)
	for n := range 40 * 600 {
		item, age := n%40, random.IntN(365)
		var opinions []Opinion
		for _, aspect := range []string{"battery", "screen", "price", "case"} {
			rate := 0.03
			if item == 7 && aspect == "battery" && age < 30 {
				rate = lateRate
			}
			if draw := random.Float64(); draw < rate || draw > 0.85 {
				opinions = append(opinions, Opinion{aspect, draw < rate, random.Float32()})
			}
		}
		history.Add(fmt.Sprint(item), fmt.Sprint("age ", age), latest.AddDate(0, 0, -age), opinions)
	}
	return history
}

func TestAPlantedRiseIsFoundAndNothingElse(t *testing.T) {
	found := steady(1, 0.35).Test().Discoveries()
	require.Len(t, found, 1)
	shift := found[0]
	require.Equal(t, []any{"7", "battery", true, "2024-06-01"}, []any{shift.Item, shift.Aspect, shift.Complaints, shift.From.Format(time.DateOnly)})
	require.EqualValues(t, 600, shift.Before.Reviews+shift.After.Reviews)
	require.Regexp(t, `^age [12]?\d$`, shift.Example)
}

func TestSteadyOpinionRaisesAlmostNoAlarm(t *testing.T) {
	alarms := 0
	for seed := range uint64(20) {
		alarms += min(1, len(steady(seed, 0.03).Test().Discoveries()))
	}
	require.LessOrEqual(t, alarms, 1)
}

func TestAReviewCountsOnceHoweverOftenItComplains(t *testing.T) {
	history := NewHistory(latest)
	for n := range 50 {
		history.Add("a", fmt.Sprint(n), latest.AddDate(0, 0, -n*5), nil)
	}
	rant := make([]Opinion, 40)
	for i := range rant {
		rant[i] = Opinion{Aspect: "battery", Complaint: true}
	}
	history.Add("a", "rant", latest, rant)
	require.Empty(t, history.Test().Discoveries())
}
