package plan

import (
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/schemas"
	"aspectmill/workers"
)

// A change to a merge function leaves the counts that it is given as they were.
func TestCountsAreMergedAgainWhenTheirStagesVersionRises(t *testing.T) {
	digest := func(version int) any {
		stages := []workers.AnyStage{workers.Stage[int, int]{Version: 7}, workers.Stage[int, int]{Version: version}}
		task, err := NewMergeStage(stages).Info().Task(mergeArgs{"kind", []schemas.Blob{"a", "b"}})
		require.NoError(t, err)
		return task.Digest()
	}
	require.Equal(t, digest(1), digest(1))
	require.NotEqual(t, digest(1), digest(2))
}
