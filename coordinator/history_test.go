package coordinator_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aspectmill/coordinator"
	"aspectmill/coordinator/gc"
	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
	"aspectmill/results"
	"aspectmill/schemas"
)

func latest(j *jobtest.Job) *results.Run {
	j.T.Helper()
	run, err := results.Open(j.T.Context(), j.Out)
	require.NoError(j.T, err)
	return run
}

// deltaSince returns the change of each review id.
func deltaSince(j *jobtest.Job, run string) (map[string]string, error) {
	var exported strings.Builder
	err := latest(j).ExportDelta(j.T.Context(), &exported, run, "jsonl")
	changes := map[string]string{}
	for line := range strings.Lines(exported.String()) {
		var row schemas.DeltaRow
		require.NoError(j.T, json.Unmarshal([]byte(line), &row))
		require.NotContains(j.T, changes, row.ReviewID)
		changes[row.ReviewID] = row.Change
	}
	return changes, err
}

func requireGCRefuses(j *jobtest.Job, reason string) {
	j.T.Helper()
	before := j.Files()
	_, err := gc.Run(j.T.Context(), j.Out, gc.Options{KeepRuns: 1})
	require.ErrorContains(j.T, err, reason)
	require.Equal(j.T, before, j.Files())
}

// send runs on reviews given as "ID TEXT".
func send(j *jobtest.Job, reviews ...string) *coordinator.Outcome {
	j.T.Helper()
	var rows []map[string]string
	for _, review := range reviews {
		id, text, _ := strings.Cut(review, " ")
		rows = append(rows, map[string]string{"review_id": id, "text": text})
	}
	return jobtest.Write(j, rows).Run()
}

func shell(j *jobtest.Job, script string) {
	j.T.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = j.Out
	output, err := command.CombinedOutput()
	require.NoError(j.T, err, string(output))
}

// twoNights returns a store that only appending has filled, with its shards joined by gc.
func twoNights(t *testing.T) *jobtest.Job {
	j := jobtest.New(t)
	send(j, "a The strap is soft.", "b Quillfeather says that the clip is flimsy.")
	j.Ingest.Append = true
	send(j, "c Nice tone.")
	j.GC(gc.Options{KeepRuns: 2})
	return j
}

// requireGoesOn has the store of twoNights take a third night.
func requireGoesOn(j *jobtest.Job) {
	j.T.Helper()
	require.Len(j.T, j.Lines("reviews"), 3)
	last := latest(j).Run
	j.Ingest.Delete = []string{"b"}
	night := send(j, "d The case is sturdy.")
	require.Equal(j.T, []any{last, 3, 1, 1}, []any{night.Previous, night.Rows.Reviews, night.Rows.Added, night.Rows.Removed})
	j.GC(gc.Options{KeepRuns: 3})
	require.Len(j.T, j.Lines("reviews"), 3)
	pointed, err := results.Pointed(j.T.Context(), night.Store)
	require.NoError(j.T, err)
	require.Equal(j.T, night.Run.Run, pointed)
}

func TestTheCorpusHangsOnNoOneObject(t *testing.T) {
	const state = `objects/*/$(grep -o 'sha256:[0-9a-f]*' compacted.json | cut -c8-)`
	for name, mishap := range map[string]string{
		"latest is lost":            `rm latest`,
		"latest is a text file":     `run=$(readlink latest); rm latest; printf %s $run > latest`,
		"latest is a folder":        `cp -rL latest copy; rm latest; mv copy latest`,
		"latest is stale":           `ln -sfn runs/$(ls runs | head -1) latest`,
		"latest names a run gone":   `ln -sfn runs/20200101T000000.000Z latest`,
		"latest is absolute":        `ln -sfn $PWD/$(readlink latest) latest`,
		"the marker is lost":        `rm aspectmill.json latest`,
		"the marker is garbled":     `echo '{"for' > aspectmill.json`,
		"compacted.json is lost":    `rm compacted.json`,
		"compacted.json is garbled": `echo '{"ru' > compacted.json`,
		"the journal is lost":       `rm -r journal latest`,
		"the state is garbled":      `truncate -s 9 ` + state,
		"run.json is garbled":       `truncate -s 40 latest/run.json`,
		"run.json is altered":       `echo '{}' > latest/run.json`,
		"run.json is lost":          `rm latest/run.json latest`,
		"an old run.json is bad":    `echo x > runs/$(ls runs | head -1)/run.json`,
		"a later run never ended":   `mkdir -p runs/20990101T000000.000Z/pairs; touch runs/20990101T000000.000Z/pairs/part`,
	} {
		t.Run(name, func(t *testing.T) {
			j := twoNights(t)
			shell(j, mishap)
			requireGoesOn(j)
			require.False(t, j.Holds("Quillfeather"))
		})
	}
}

func TestAStoreMovesToS3AndBack(t *testing.T) {
	j, bucket := twoNights(t), storetest.S3(t)
	shell(j, `cp -rL latest copy; rm latest; mv copy latest`) // as `aws s3 sync` follows links
	move := func(to string) {
		from, err := store.Open(j.Out)
		require.NoError(t, err)
		into, err := store.Open(to)
		require.NoError(t, err)
		for object, err := range from.List(t.Context(), "") {
			require.NoError(t, err)
			data, err := from.Get(t.Context(), object.Key)
			require.NoError(t, err)
			require.NoError(t, into.Put(t.Context(), object.Key, data))
		}
		j.Out = to
	}
	move(bucket)
	requireGoesOn(j)
	require.NoError(t, latest(j).Store.Put(t.Context(), "latest.json", []byte("{")))
	require.Equal(t, 4, send(j, "e The lid is loose.").Rows.Reviews)

	move(t.TempDir())
	require.False(t, j.Holds("Quillfeather"))
	require.Equal(t, 5, send(j, "f The knob is stiff.").Rows.Reviews)
	require.NoFileExists(t, filepath.Join(j.Out, "latest.json"), "it would go stale")
}

func TestGCCollectsNothingFromADamagedStore(t *testing.T) {
	j := twoNights(t)
	shell(j, `truncate -s 40 latest/run.json`)
	requireGCRefuses(j, "`aspectmill run` mends it")

	j = twoNights(t)
	shell(j, `rm -r compacted.json journal`)
	requireGCRefuses(j, "nothing was collected")
}

func TestGCEmptiesTheRunsBeforeAnErasureThatRemovedNoReview(t *testing.T) {
	j := jobtest.New(t)
	send(j, "a Nice tone.")
	j.Ingest.Delete = []string{"b"}
	require.Zero(t, j.Run().Rows.Removed)
	j.Run() // the same list again erases nothing new
	require.Equal(t, 1, j.GC(gc.Options{KeepRuns: 3}).RunsEmptied)
}

func TestGCSparesTheRunsBeforeOneThatBeganFromNothing(t *testing.T) {
	j, second := twoNights(t), jobtest.New(t)
	send(second, "z Nice tone.")
	shell(j, `rm latest; cp -R `+second.Out+`/. .`)
	requireGCRefuses(j, "began from nothing")
}

func TestARunFromASidelinedCoordinatorIsNotTheLatest(t *testing.T) {
	j, zombie := twoNights(t), jobtest.New(t)
	shell(j, `cp -R . `+zombie.Out)
	winner := send(j, "d The case is sturdy.")
	zombie.Ingest.Append = true
	send(zombie, "e The lid is loose.")
	shell(j, `cp -R `+zombie.Out+`/runs `+zombie.Out+`/journal `+zombie.Out+`/objects .`)
	require.Equal(t, winner.Run.Run, latest(j).Run)
}

func TestAFileListedBeforeAPublishIsNotTheNextRuns(t *testing.T) {
	j := twoNights(t)
	listed, err := filepath.Glob(filepath.Join(j.Out, "latest", "*", "*.parquet"))
	require.NoError(t, err)
	require.NotEmpty(t, listed)
	j.Run()
	for _, path := range listed {
		_, err := os.Stat(path)
		require.ErrorIs(t, err, fs.ErrNotExist)
	}
}

func TestDeltaSinceSpansRerunsAndGC(t *testing.T) {
	j := jobtest.New(t)
	j.Ingest.AcceptLoss = true
	loaded := send(j, "same Nice tone.", "edited The lid is loose.", "gone The clip is weak.", "back The knob is stiff.").Run.Run
	second := send(j, "same Nice tone.", "edited The lid is tight.", "new The case is good.", "brief Quillfeather likes it.").Run
	j.Run()
	j.GC(gc.Options{KeepRuns: 1})
	third := send(j, "same Nice tone.", "edited The lid is tight.", "new The case is bad.", "back The knob is smooth.").Run
	shell(j, `rm `+schemas.JournalKey(third.Run))
	j.Run()
	j.GC(gc.Options{KeepRuns: 1})
	require.False(t, j.Holds("Quillfeather"))

	for since, want := range map[string]map[string]string{
		loaded:        {"edited": "changed", "gone": "removed", "back": "changed", "new": "added"},
		second.Run:    {"new": "changed", "brief": "removed", "back": "added"},
		latest(j).Run: {},
	} {
		changes, err := deltaSince(j, since)
		require.NoError(t, err)
		require.Equal(t, want, changes)
	}

	age := func(days int) {
		var entry schemas.JournalEntry
		require.NoError(t, store.GetJSON(t.Context(), second.Store, schemas.JournalKey(second.Run), &entry))
		entry.Finished = time.Now().AddDate(0, 0, -days)
		require.NoError(t, store.PutJSON(t.Context(), second.Store, schemas.JournalKey(second.Run), entry))
		j.GC(gc.Options{KeepRuns: 1})
	}
	age(89)
	_, err := deltaSince(j, loaded)
	require.NoError(t, err)
	age(91)
	changes, err := deltaSince(j, loaded)
	require.ErrorContains(t, err, "full reload needed")
	require.Empty(t, changes)
	require.False(t, j.Holds("gone"), "the ids go too")
	_, err = deltaSince(j, second.Run)
	require.NoError(t, err)
}
