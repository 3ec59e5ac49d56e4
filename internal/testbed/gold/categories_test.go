package gold

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestScoreCategoriesCountsAnUnsortedRowAsMissed(t *testing.T) {
	scores := ScoreCategories(
		map[string]string{"a": "food", "b": "food", "c": "food", "d": "staff"},
		map[string]string{"a": "food", "b": "staff", "d": "staff", "unlabelled": "food"},
	)
	assert.Equal(t, 1, scores.Unsorted)
	assert.InDelta(t, (50+200.0/3)/2, scores.MacroF1, 1e-9)
	assert.InDelta(t, (3*50+200.0/3)/4, scores.WeightedF1, 1e-9)
}
