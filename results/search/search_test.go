package search_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/testbed/cputime"
	"aspectmill/results"
	"aspectmill/results/search"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

func TestPassingOverShardsLosesNoHit(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), jobtest.Demo(300))
	run := &j.Run().Run
	_, err := search.Reviews(t.Context(), run, "battery", search.Options{Top: 1})
	require.ErrorContains(t, err, "themes step")

	j.Steps, j.Ingest.ShardRows, j.Out = []string{plan.Themes}, 20, t.TempDir()
	run = &j.Run().Run
	scores := func(query string, top int) []float32 {
		hits, err := search.Reviews(t.Context(), run, query, search.Options{Top: top})
		require.NoError(t, err)
		return plan.Collect(hits, func(hit search.Hit) float32 { return hit.Score })
	}
	for _, query := range []string{"battery", "the sound is muddy", "comfortable to wear", "it broke"} {
		require.Equal(t, scores(query, search.MaxTop)[:5], scores(query, 5), query)
	}
	_, err = search.Reviews(t.Context(), run, " ?! ", search.Options{Top: 1})
	require.ErrorAs(t, err, new(schemas.InputError))
}

// BenchmarkMillion searches the shards of a finished run, repeated until they hold a million reviews.
// Name a copy of its output, which this changes, in SEARCH_OUT.
func BenchmarkMillion(b *testing.B) {
	if os.Getenv("SEARCH_OUT") == "" {
		b.Skip("SEARCH_OUT names no output")
	}
	run, err := results.Open(b.Context(), os.Getenv("SEARCH_OUT"))
	require.NoError(b, err)
	state, err := run.LoadState(b.Context())
	require.NoError(b, err)
	state.Catalog.Shards = slices.Repeat(state.Catalog.Shards, 1+1_000_000/run.Rows.Reviews)
	encoded, err := json.Marshal(state)
	require.NoError(b, err)
	run.Run = "million" // which the journal does not know, so that the state below is the one read
	run.State, err = store.PutBlob(b.Context(), run.Store, encoded)
	require.NoError(b, err)
	searched, err := run.LoadState(b.Context())
	require.NoError(b, err)
	require.Len(b, searched.Catalog.Shards, len(state.Catalog.Shards))

	for _, query := range []string{"charged after I cancelled", "broken", "zipper"} {
		b.Run(query, func(b *testing.B) {
			start := cputime.Seconds()
			for b.Loop() {
				_, err := search.Reviews(b.Context(), run, query, search.Options{Top: 10})
				require.NoError(b, err)
			}
			b.ReportMetric((cputime.Seconds()-start)/float64(b.N), "cpu-s/op")
		})
	}
}
