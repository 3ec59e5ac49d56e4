package coordinator_test

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/coordinator"
	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/platform/store"
	"aspectmill/results"
	"aspectmill/schemas"
)

func TestOrderShardSizeAndWorkersChangeNothing(t *testing.T) {
	reviews := jobtest.Demo(400)
	plain := jobtest.Write(jobtest.New(t), reviews)
	plain.Workers = 1
	plain.Run()

	rand.New(rand.NewPCG(1, 1)).Shuffle(len(reviews), func(i, j int) { reviews[i], reviews[j] = reviews[j], reviews[i] })
	shuffled := jobtest.Write(jobtest.New(t), reviews)
	shuffled.Workers, shuffled.Ingest.ShardRows = 4, 37
	shuffled.Run()
	require.NotEmpty(t, plain.Lines("item_aspects"))
	jobtest.RequireSameTables(t, plain, shuffled, jobtest.CountTables)
}

func TestEveryRowIsAccountedFor(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), []map[string]any{{"text": nil}, {"text": ""}, {"text": "   "}, {"text": "Nice tone."}})
	outcome := j.Run()
	require.Equal(t, schemas.RowCounts{Read: 4, Taken: 1, Rejected: 3, Reviews: 1, Added: 1}, outcome.Rows)
	require.Len(t, j.Lines("pairs"), 1)
	for i, reject := range jobtest.Rows(j, schemas.Rejects) {
		require.Equal(t, []any{j.Inputs[0], i + 1}, []any{reject.File, reject.Line})
	}
	for _, table := range schemas.Tables {
		require.FileExists(t, filepath.Join(j.Out, "latest", outcome.PartName(table.Name(), 0)))
	}
}

func TestAStoppedRunResumes(t *testing.T) {
	whole, stopped := jobtest.Write(jobtest.New(t), jobtest.Demo(300)), jobtest.Write(jobtest.New(t), jobtest.Demo(300))
	whole.Run()

	ctx, stop := context.WithCancel(t.Context())
	stopped.Ingest.ShardRows, stopped.Workers = 10, 1
	config, parsed := stopped.Config, 0
	config.Watch = func(progress schemas.Progress) {
		for _, stage := range progress.Stages {
			if stage.Stage == "analyze.parse-reviews" && stage.Done > 0 && parsed == 0 {
				parsed = stage.Done
				stop()
			}
		}
	}
	_, err := coordinator.Run(ctx, config)
	require.ErrorIs(t, err, context.Canceled)
	require.NoFileExists(t, filepath.Join(stopped.Out, "latest"))
	status, err := results.ReadStatus(t.Context(), stopped.Out)
	require.NoError(t, err)
	require.Equal(t, "failed", status.State)

	require.LessOrEqual(t, jobtest.TasksDone(stopped.Run(), "analyze.parse-reviews"), 30-parsed)
	jobtest.RequireSameTables(t, whole, stopped, jobtest.CountTables)
}

func TestDamageAnywhereInTheStoreNeverGivesAShortTable(t *testing.T) {
	reviews := jobtest.Demo(100)
	want, j := jobtest.Write(jobtest.New(t), reviews[1:]), jobtest.Write(jobtest.New(t), reviews)
	want.Run()
	j.Ingest.ShardRows = 20
	state, err := j.Run().LoadState(t.Context())
	require.NoError(t, err)

	// A shard that the next run must read, then every other blob, then the records.
	damage := func(pattern string, every int) {
		paths, err := filepath.Glob(filepath.Join(j.Out, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for i := 0; i < len(paths); i += every {
			require.NoError(t, os.Truncate(paths[i], 40))
		}
		jobtest.Write(j, reviews[1:]).Run()
		jobtest.RequireSameTables(t, want, j, jobtest.CountTables)
	}
	damage(schemas.Blob(state.Catalog.Shards[0].Reviews).Key(), 1)
	damage("objects/*/*", 4)
	damage("tasks/*/*", 3)
}

func TestBadInputLeavesTheLastResults(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), jobtest.Demo(20))
	published := j.Run().Run.Run
	jobtest.Write(j, []map[string]int{{"stars": 5}})
	_, err := coordinator.Run(t.Context(), j.Config)
	require.ErrorAs(t, err, &schemas.InputError{})
	require.ErrorContains(t, err, "text")
	latest, err := results.Open(t.Context(), j.Out)
	require.NoError(t, err)
	require.Equal(t, published, latest.Run)
}

func TestTheUsersFilesInTheOutputAreSafe(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), jobtest.Demo(20))
	theirs := filepath.Join(j.Out, "runs", "notes.txt")
	require.NoError(t, os.MkdirAll(filepath.Dir(theirs), 0o700))
	require.NoError(t, os.WriteFile(theirs, []byte("mine"), 0o600))
	_, err := coordinator.Run(t.Context(), j.Config)
	require.ErrorContains(t, err, "runs/notes.txt, which aspectmill did not write")

	onAFile := j.Config
	onAFile.Out = theirs
	_, err = coordinator.Run(t.Context(), onAFile)
	require.ErrorAs(t, err, new(schemas.InputError))
	require.ErrorContains(t, err, "give --out a folder")

	require.NoError(t, os.Rename(theirs, filepath.Join(j.Out, "notes.txt")))
	j.Run()
	require.FileExists(t, filepath.Join(j.Out, "notes.txt"))
}

func TestOneRunOwnsAnOutput(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), jobtest.Demo(20))
	j.Run()
	out, err := store.Open(j.Out)
	require.NoError(t, err)
	_, unlock, err := out.Lock(t.Context())
	require.NoError(t, err)
	_, err = coordinator.Run(t.Context(), j.Config)
	require.ErrorIs(t, err, store.ErrLocked)
	unlock()
	j.Run()
}
