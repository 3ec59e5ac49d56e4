package apre

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/apre/ratings"
)

// catalogue has items with the given numbers of ratings, each by another user.
func catalogue(sizes ...int) *ratings.Table {
	var all []ratings.Rating
	for item, size := range sizes {
		for range size {
			id := fmt.Sprint(len(all))
			all = append(all, ratings.Rating{ReviewID: id, User: id, Item: fmt.Sprint(item), Stars: 4, Text: uint64(len(all))})
		}
	}
	return ratings.NewTable(all, ratings.Rules{})
}

func TestASampleOfManyItemsNeedsFewReviewsAndIsFair(t *testing.T) {
	settings := DefaultSettings
	settings.Targets = 3000
	sample := NewSample(catalogue(append([]int{30_000}, slices.Repeat([]int{100}, 900)...)...), settings)
	require.Len(t, sample.Training, 3000)
	assert.Less(t, len(sample.Reviews), 20_000, "targets drawn one by one would need over 60,000")
	others := slices.DeleteFunc(slices.Clone(sample.Training), func(row *ratings.Row) bool { return row.Item == "0" })
	assert.InDelta(t, 0.75, float64(len(others))/3000, 0.1)

	units := map[[2]int32]bool{}
	for _, row := range sample.Test {
		units[sample.testUnit(row)] = true
	}
	assert.Less(t, len(units), len(sample.Test)/5, "an interval must count blocks, not rows")
}

func TestAnEpochHasEveryTargetOnceAndKeepsOnlyBusyItemsTogether(t *testing.T) {
	sample := NewSample(catalogue(slices.Concat(slices.Repeat([]int{100}, 200), slices.Repeat([]int{10}, 2000))...), DefaultSettings)
	seen, pooled := map[*ratings.Row]bool{}, 0
	for _, targets := range sample.epoch(1024, rand.New(rand.NewPCG(1, 1))) {
		ofItem := map[string]int{}
		for _, row := range targets {
			require.False(t, seen[row])
			seen[row] = true
			if ofItem[row.Item]++; len(sample.history(row, ratings.Item).rows) <= 10 {
				require.LessOrEqual(t, ofItem[row.Item], 4, "most of a small item's profile would be hidden")
			} else if ofItem[row.Item] == 1 {
				pooled++
			}
		}
	}
	assert.Len(t, seen, len(sample.Training))
	assert.Less(t, pooled, 2500, "in a plain shuffle, a busy item is pooled in nearly every batch")
}
