package trends_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/testbed/demo"
	"aspectmill/schemas"
)

func TestThePlantedFaultHeadsTheChanges(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), jobtest.Demo(demo.Size))
	j.Run()
	first := slices.MinFunc(jobtest.Rows(j, schemas.Changes), func(a, b schemas.Change) int { return cmp.Compare(a.PValue, b.PValue) })
	require.Equal(t, []string{demo.FaultyItem, "negative"}, []string{first.ItemID, first.Polarity})
	require.Contains(t, first.Aspect, "battery")
	require.NotEmpty(t, first.ExampleReviewID)
	require.True(t, slices.ContainsFunc(jobtest.Rows(j, schemas.Trends), func(trend schemas.Trend) bool {
		return trend.Month == demo.FaultFrom.Add(24*time.Hour).Format("2006-01") && trend.Aspect == first.Aspect && trend.Negative > 0
	}))
}
