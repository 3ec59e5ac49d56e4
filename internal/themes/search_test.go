package themes

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestQueryRanksByMeaningAndByWords(t *testing.T) {
	for query, bestFirst := range map[string][]string{
		"too expensive": {"Far too expensive", "Not worth the money", "The staff were rude"},
		"error E404":    {"Error E404 again", "Error E500 again"},
		"zorblax":       {"My Zorblax came late", "My Zorblaxes came late"},
	} {
		q, before := NewQuery(query), float32(2)
		for _, s := range problems("r", bestFirst) {
			score := q.Score(&s.Vector, s.Text)
			assert.Less(t, score, before, s.Text)
			assert.LessOrEqual(t, score, q.Meaning(&s.Vector)+WordsWeight)
			before = score
		}
	}
}
