package coordinator

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/gc"
	"aspectmill/internal/platform/store"
	"aspectmill/results"
	"aspectmill/results/predictor"
	"aspectmill/schemas"
)

// Each archive holds the output of a default run on a few demo reviews, less the BERT, which a run
// fetches again. A new format adds an archive; the old ones never change.
func TestAStoreOfEveryFormatOpensWhole(t *testing.T) {
	for format := 1; format <= schemas.Format; format++ {
		j := newJob(t)
		unpacked, err := exec.Command("tar", "-xzf", fmt.Sprintf("testdata/format%d.tar.gz", format), "-C", filepath.Dir(j.Out)).CombinedOutput()
		require.NoError(t, err, string(unpacked))

		stored, err := results.Open(t.Context(), j.Out)
		require.NoError(t, err)
		require.Equal(t, format, stored.Format)
		for table, size := range stored.Tables {
			require.Len(t, j.lines(table), size.Rows, table)
		}
		reviews := rowsOf(j, schemas.Reviews)
		state, err := stored.LoadState(t.Context())
		require.NoError(t, err)
		keys, err := store.LoadRows(t.Context(), stored.Store, state.Catalog.Sources[0].Parts[0].Keys)
		require.NoError(t, err)
		require.Len(t, keys, len(reviews), "an unchanged file is known by these alone")
		served, err := predictor.Open(t.Context(), j.Out)
		require.NoError(t, err)
		explanation, err := served.Explain(t.Context(), reviews[0].UserID, reviews[0].ItemID)
		require.NoError(t, err)
		require.False(t, explanation.Cold)
		require.NotEmpty(t, explanation.Aspects)

		j.Settings, j.Inputs = DefaultConfig().Settings, nil
		j.Ingest.Append, j.Ingest.Delete = true, []string{reviews[0].ReviewID} // so the reviews must come from the store
		require.Equal(t, Steps, j.run().Steps)
		var marker schemas.Marker
		require.NoError(t, store.GetJSON(t.Context(), stored.Store, schemas.MarkerKey, &marker))
		require.Equal(t, schemas.Format, marker.Format, "an older aspectmill must now refuse the store")
		require.Equal(t, 1, j.gc(gc.Options{KeepRuns: 1}).DeadRows)
		require.Equal(t, reviews[1:], rowsOf(j, schemas.Reviews))
	}
}
