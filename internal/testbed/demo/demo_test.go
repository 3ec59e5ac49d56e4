package demo_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/testbed/demo"
)

func TestTheSeedDecidesTheBytes(t *testing.T) {
	write := func(seed uint64) string {
		var out bytes.Buffer
		require.NoError(t, demo.Write(&out, 200, seed))
		return out.String()
	}
	first := write(1)
	assert.Equal(t, 200, strings.Count(first, "\n"))
	assert.Equal(t, first, write(1))
	assert.NotEqual(t, first, write(2))
}

func TestReviewsAreVariedAndDistinct(t *testing.T) {
	texts, purchases, ratings := map[string]bool{}, map[string]bool{}, map[int]int{}
	for review := range demo.Reviews(demo.Size, 1) {
		texts[review.Text] = true
		purchases[review.UserID+review.ItemID] = true
		ratings[review.Rating]++
		require.NotContains(t, review.Title+review.Text, "|", "a template was left unexpanded")
	}
	assert.Len(t, purchases, demo.Size)
	assert.Greater(t, len(texts), demo.Size*99/100)
	for stars := 1; stars <= 5; stars++ {
		assert.Greater(t, ratings[stars], demo.Size/50, "%d stars", stars)
	}
}

func TestTheFaultShowsInTextAndStars(t *testing.T) {
	var reviews, battery, stars [2]float64 // before and after
	for _, review := range slices.Collect(demo.Reviews(demo.Size, 1)) {
		if review.ItemID != demo.FaultyItem {
			continue
		}
		period := 0
		if !review.Time.Before(demo.FaultFrom) {
			period = 1
		}
		reviews[period]++
		stars[period] += float64(review.Rating)
		if strings.Contains(review.Text, "battery") {
			battery[period]++
		}
	}
	assert.Greater(t, battery[1]/reviews[1], 1.5*battery[0]/reviews[0])
	assert.Less(t, stars[1]/reviews[1], stars[0]/reviews[0]-0.3)
}

func TestANewProblemAppearsInTheLastWeek(t *testing.T) {
	reviews := 0
	for review := range demo.Reviews(demo.Size, 1) {
		if strings.Contains(review.Text, "firmware") {
			reviews++
			assert.False(t, review.Time.Before(demo.NewProblemFrom))
		}
	}
	assert.GreaterOrEqual(t, reviews, 12)
}
