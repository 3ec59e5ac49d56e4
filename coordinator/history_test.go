package coordinator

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

	"aspectmill/coordinator/gc"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
	"aspectmill/results"
	"aspectmill/schemas"
)

func (j *job) latest() *results.Run {
	j.t.Helper()
	run, err := results.Open(j.t.Context(), j.Out)
	require.NoError(j.t, err)
	return run
}

// deltaSince returns the change of each review id.
func (j *job) deltaSince(run string) (map[string]string, error) {
	var exported strings.Builder
	err := j.latest().ExportDelta(j.t.Context(), &exported, run, "jsonl")
	changes := map[string]string{}
	for line := range strings.Lines(exported.String()) {
		var row schemas.DeltaRow
		require.NoError(j.t, json.Unmarshal([]byte(line), &row))
		require.NotContains(j.t, changes, row.ReviewID)
		changes[row.ReviewID] = row.Change
	}
	return changes, err
}

func (j *job) requireGCRefuses(reason string) {
	j.t.Helper()
	before := j.files()
	_, err := gc.Run(j.t.Context(), j.Out, gc.Options{KeepRuns: 1})
	require.ErrorContains(j.t, err, reason)
	require.Equal(j.t, before, j.files())
}

// send runs on reviews given as "ID TEXT".
func (j *job) send(reviews ...string) *Outcome {
	j.t.Helper()
	var rows []map[string]string
	for _, review := range reviews {
		id, text, _ := strings.Cut(review, " ")
		rows = append(rows, map[string]string{"review_id": id, "text": text})
	}
	return writeInput(j, rows).run()
}

func (j *job) shell(script string) {
	j.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = j.Out
	output, err := command.CombinedOutput()
	require.NoError(j.t, err, string(output))
}

// twoNights returns a store that only appending has filled, with its shards joined by gc.
func twoNights(t *testing.T) *job {
	j := newJob(t)
	j.send("a The strap is soft.", "b Quillfeather says that the clip is flimsy.")
	j.Ingest.Append = true
	j.send("c Nice tone.")
	j.gc(gc.Options{KeepRuns: 2})
	return j
}

// requireGoesOn has the store of twoNights take a third night.
func (j *job) requireGoesOn() {
	j.t.Helper()
	require.Len(j.t, j.lines("reviews"), 3)
	last := j.latest().Run
	j.Ingest.Delete = []string{"b"}
	night := j.send("d The case is sturdy.")
	require.Equal(j.t, []any{last, 3, 1, 1}, []any{night.Previous, night.Rows.Reviews, night.Rows.Added, night.Rows.Removed})
	j.gc(gc.Options{KeepRuns: 3})
	require.Len(j.t, j.lines("reviews"), 3)
	pointed, err := results.Pointed(j.t.Context(), night.Store)
	require.NoError(j.t, err)
	require.Equal(j.t, night.Run.Run, pointed)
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
			j.shell(mishap)
			j.requireGoesOn()
			require.False(t, j.holds("Quillfeather"))
		})
	}
}

func TestAStoreMovesToS3AndBack(t *testing.T) {
	j, bucket := twoNights(t), storetest.S3(t)
	j.shell(`cp -rL latest copy; rm latest; mv copy latest`) // as `aws s3 sync` follows links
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
	j.requireGoesOn()
	require.NoError(t, j.latest().Store.Put(t.Context(), "latest.json", []byte("{")))
	require.Equal(t, 4, j.send("e The lid is loose.").Rows.Reviews)

	move(t.TempDir())
	require.False(t, j.holds("Quillfeather"))
	require.Equal(t, 5, j.send("f The knob is stiff.").Rows.Reviews)
	require.NoFileExists(t, filepath.Join(j.Out, "latest.json"), "it would go stale")
}

func TestGCCollectsNothingFromADamagedStore(t *testing.T) {
	j := twoNights(t)
	j.shell(`truncate -s 40 latest/run.json`)
	j.requireGCRefuses("`aspectmill run` mends it")

	j = twoNights(t)
	j.shell(`rm -r compacted.json journal`)
	j.requireGCRefuses("nothing was collected")
}

func TestGCEmptiesTheRunsBeforeAnErasureThatRemovedNoReview(t *testing.T) {
	j := newJob(t)
	j.send("a Nice tone.")
	j.Ingest.Delete = []string{"b"}
	require.Zero(t, j.run().Rows.Removed)
	j.run() // the same list again erases nothing new
	require.Equal(t, 1, j.gc(gc.Options{KeepRuns: 3}).RunsEmptied)
}

func TestGCSparesTheRunsBeforeOneThatBeganFromNothing(t *testing.T) {
	j, second := twoNights(t), newJob(t)
	second.send("z Nice tone.")
	j.shell(`rm latest; cp -R ` + second.Out + `/. .`)
	j.requireGCRefuses("began from nothing")
}

func TestARunFromASidelinedCoordinatorIsNotTheLatest(t *testing.T) {
	j, zombie := twoNights(t), newJob(t)
	j.shell(`cp -R . ` + zombie.Out)
	winner := j.send("d The case is sturdy.")
	zombie.Ingest.Append = true
	zombie.send("e The lid is loose.")
	j.shell(`cp -R ` + zombie.Out + `/runs ` + zombie.Out + `/journal ` + zombie.Out + `/objects .`)
	require.Equal(t, winner.Run.Run, j.latest().Run)
}

func TestAFileListedBeforeAPublishIsNotTheNextRuns(t *testing.T) {
	j := twoNights(t)
	listed, err := filepath.Glob(filepath.Join(j.Out, "latest", "*", "*.parquet"))
	require.NoError(t, err)
	require.NotEmpty(t, listed)
	j.run()
	for _, path := range listed {
		_, err := os.Stat(path)
		require.ErrorIs(t, err, fs.ErrNotExist)
	}
}

func TestDeltaSinceSpansRerunsAndGC(t *testing.T) {
	j := newJob(t)
	j.Ingest.AcceptLoss = true
	loaded := j.send("same Nice tone.", "edited The lid is loose.", "gone The clip is weak.", "back The knob is stiff.").Run.Run
	second := j.send("same Nice tone.", "edited The lid is tight.", "new The case is good.", "brief Quillfeather likes it.").Run
	j.run()
	j.gc(gc.Options{KeepRuns: 1})
	third := j.send("same Nice tone.", "edited The lid is tight.", "new The case is bad.", "back The knob is smooth.").Run
	j.shell(`rm ` + schemas.JournalKey(third.Run))
	j.run()
	j.gc(gc.Options{KeepRuns: 1})
	require.False(t, j.holds("Quillfeather"))

	for since, want := range map[string]map[string]string{
		loaded:         {"edited": "changed", "gone": "removed", "back": "changed", "new": "added"},
		second.Run:     {"new": "changed", "brief": "removed", "back": "added"},
		j.latest().Run: {},
	} {
		changes, err := j.deltaSince(since)
		require.NoError(t, err)
		require.Equal(t, want, changes)
	}

	age := func(days int) {
		var entry schemas.JournalEntry
		require.NoError(t, store.GetJSON(t.Context(), second.Store, schemas.JournalKey(second.Run), &entry))
		entry.Finished = time.Now().AddDate(0, 0, -days)
		require.NoError(t, store.PutJSON(t.Context(), second.Store, schemas.JournalKey(second.Run), entry))
		j.gc(gc.Options{KeepRuns: 1})
	}
	age(89)
	_, err := j.deltaSince(loaded)
	require.NoError(t, err)
	age(91)
	changes, err := j.deltaSince(loaded)
	require.ErrorContains(t, err, "full reload needed")
	require.Empty(t, changes)
	require.False(t, j.holds("gone"), "the ids go too")
	_, err = j.deltaSince(second.Run)
	require.NoError(t, err)
}
