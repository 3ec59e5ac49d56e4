package coordinator

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/gc"
	"aspectmill/internal/platform/columnar"
	"aspectmill/internal/suaex"
	"aspectmill/internal/testbed/demo"
	"aspectmill/results"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

func (j *job) gc(options gc.Options) gc.Report {
	j.t.Helper()
	report, err := gc.Run(j.t.Context(), j.Out, options)
	require.NoError(j.t, err)
	return report
}

// files returns the content of every file in the output.
func (j *job) files() map[string][]byte {
	files := map[string][]byte{}
	require.NoError(j.t, filepath.WalkDir(j.Out, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path], err = os.ReadFile(path)
		}
		return err
	}))
	return files
}

// holds reports whether a word is anywhere in the output, compressed or not.
func (j *job) holds(word string) bool {
	for _, data := range j.files() {
		var records []arrow.Record
		if bytes.HasPrefix(data, []byte("PAR1")) {
			for record, err := range columnar.ParquetRecords(data, func(string) bool { return true }) {
				require.NoError(j.t, err)
				record.Retain()
				records = append(records, record)
			}
		} else if bytes.HasPrefix(data, []byte{0xff, 0xff, 0xff, 0xff}) {
			stream, err := ipc.NewReader(bytes.NewReader(data))
			require.NoError(j.t, err)
			require.True(j.t, stream.Next())
			records = append(records, stream.Record())
		}
		if bytes.Contains(data, []byte(word)) || strings.Contains(fmt.Sprint(records), word) {
			return true
		}
	}
	return false
}

func TestAnyHistoryEndsAsARunFromScratchWould(t *testing.T) {
	random, supply := rand.New(rand.NewPCG(7, 7)), demoReviews(400)
	corpus, supply := slices.Clone(supply[:150]), supply[150:]
	nightly := writeInput(newJob(t), corpus)
	nightly.Ingest.ShardRows, nightly.Ingest.AcceptLoss = 32, true
	nightly.run()

	for night := range 8 {
		random.Shuffle(len(corpus), func(i, j int) { corpus[i], corpus[j] = corpus[j], corpus[i] })
		removed, edited, added := random.IntN(12), random.IntN(6), random.IntN(20)
		corpus = corpus[removed:]
		for i := range edited {
			corpus[i].Text += fmt.Sprintf(" On day %d the hinge felt flimsy.", night)
		}
		corpus, supply = append(corpus, supply[:added]...), supply[added:]

		outcome := writeInput(nightly, corpus).run()
		require.Equal(t, []int{added, edited, removed}, []int{outcome.Rows.Added, outcome.Rows.Changed, outcome.Rows.Removed})
		require.Equal(t, min(1, added+edited), tasksDone(outcome, "analyze.parse-reviews"), "only the new shard is parsed, also after gc")
		if random.IntN(2) == 0 {
			nightly.gc(gc.Options{KeepRuns: 2})
		}
		if night%2 == 1 {
			fresh := writeInput(newJob(t), corpus)
			fresh.run()
			requireSameTables(t, fresh, nightly, countTables)
		}
	}
	require.LessOrEqual(t, nightly.gc(gc.Options{KeepRuns: 1}).ShardsAfter, len(corpus)/16+1)
}

func TestAfterGCADeletedReviewIsNowhere(t *testing.T) {
	reviews := demoReviews(300)
	reviews[5].Text = "The battery is superb, said Quillfeather of Vexborough."
	reviews[6].Text = "The cable is flimsy. Call Thistlewick."
	j := writeInput(newJob(t), reviews)
	j.Settings = DefaultConfig().Settings
	j.Ingest.ShardRows = 100
	j.run()
	j.run()
	require.True(t, j.holds("Quillfeather"))

	reviews[6].Text = "The cable is flimsy."
	writeInput(j, slices.Delete(reviews, 5, 6)).run()
	require.NoError(t, os.WriteFile(filepath.Join(j.Out, "objects", "mine.txt"), nil, 0o600))
	before, tables := j.files(), j.lines("pairs")
	forecast := j.gc(gc.Options{KeepRuns: 3, DryRun: true})
	require.Equal(t, before, j.files())

	done := j.gc(gc.Options{KeepRuns: 3})
	require.Equal(t, []int{2, 2}, []int{forecast.DeadRows, done.DeadRows})
	for _, word := range []string{"Quillfeather", "quillfeather", "Thistlewick", "thistlewick"} {
		require.False(t, j.holds(word), word)
	}
	require.FileExists(t, filepath.Join(j.Out, "objects", "mine.txt"))
	status, err := results.ReadStatus(t.Context(), j.Out)
	require.NoError(t, err)
	require.Len(t, status.Runs, 3)

	again := j.run()
	require.Zero(t, tasksDone(again, "analyze.parse-reviews")+tasksDone(again, "analyze.encode-reviews"))
	require.Equal(t, tables, j.lines("pairs"))
}

func TestADryRunSaysWhatASettingRedoesAndWritesNothing(t *testing.T) {
	j := writeInput(newJob(t), demoReviews(60))
	j.run()
	for _, stage := range j.run().Stages {
		require.True(t, stage.Done == 0 || stage.Stage == "ingest", "%s ran again", stage.Stage)
	}

	before := j.files()
	j.Pairs.Window = 7
	forecast, err := DryRun(t.Context(), j.Config)
	require.NoError(t, err)
	require.Contains(t, forecast.Stages, StageForecast{Stage: "analyze.parse-reviews", Tasks: 1})
	require.Contains(t, forecast.Stages, StageForecast{Stage: "pairs.count-terms", Tasks: 1, ToDo: 1, Reason: "changed: settings"})
	require.Contains(t, forecast.Later, "resolve.apply-models")
	require.Equal(t, before, j.files())
}

func TestADryRunBlamesNoSettingForNewReviews(t *testing.T) {
	reviews := demoReviews(40)
	j := writeInput(newJob(t), reviews[:20])
	j.run()
	writeInput(j, reviews).run()
	j.gc(gc.Options{KeepRuns: 1})
	forecast, err := DryRun(t.Context(), j.Config)
	require.NoError(t, err)
	require.Contains(t, forecast.Stages, StageForecast{Stage: "pairs.count-terms", Tasks: 1, ToDo: 1, Reason: "changed: shards"})
}

func TestNoModelOutlivesItsCorpus(t *testing.T) {
	reviews := demoReviews(60)
	j := writeInput(newJob(t), reviews[:30])
	j.Steps, j.Categories.Method, j.Ingest.AcceptLoss = []string{plan.Categories}, suaex.Paper, true
	j.run()
	j.Steps = []string{plan.Pairs}
	writeInput(j, reviews[30:]).run()
	j.Steps = []string{plan.Categories}
	require.Equal(t, 1, tasksDone(j.run(), "categories.train-vectors"))
}

func TestAMergeFileRenamesAnAspectAndTheRunSaysSo(t *testing.T) {
	j := writeInput(newJob(t), demoReviews(200))
	j.run()
	j.Pairs.Aspects.Merges = map[string]string{"battery": "power"}
	j.run()
	require.Contains(t, rowsOf(j, schemas.Renames), schemas.Rename{Variant: "battery", Before: "battery", After: "power"})
	j.run()
	require.Empty(t, j.lines("renames"))
}

func TestThePlantedFaultHeadsTheChanges(t *testing.T) {
	j := writeInput(newJob(t), demoReviews(demo.Size))
	j.run()
	first := slices.MinFunc(rowsOf(j, schemas.Changes), func(a, b schemas.Change) int { return cmp.Compare(a.PValue, b.PValue) })
	require.Equal(t, []string{demo.FaultyItem, "negative"}, []string{first.ItemID, first.Polarity})
	require.Contains(t, first.Aspect, "battery")
	require.NotEmpty(t, first.ExampleReviewID)
	require.True(t, slices.ContainsFunc(rowsOf(j, schemas.Trends), func(trend schemas.Trend) bool {
		return trend.Month == demo.FaultFrom.Add(24*time.Hour).Format("2006-01") && trend.Aspect == first.Aspect && trend.Negative > 0
	}))
}

func TestAStoreFromANewerVersionIsRefusedUntouched(t *testing.T) {
	j := writeInput(newJob(t), demoReviews(20))
	j.run()
	require.NoError(t, os.WriteFile(filepath.Join(j.Out, schemas.MarkerKey), fmt.Appendf(nil, `{"format":%d}`, schemas.Format+1), 0o600))
	before := j.files()
	_, err := Run(t.Context(), j.Config)
	require.ErrorContains(t, err, "newer aspectmill")
	_, err = gc.Run(t.Context(), j.Out, gc.Options{KeepRuns: 1})
	require.ErrorContains(t, err, "newer aspectmill")
	require.Equal(t, before, j.files())
}
