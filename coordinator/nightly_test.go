package coordinator_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/coordinator"
	"aspectmill/coordinator/gc"
	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/aspe"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/suaex"
	"aspectmill/results"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

func TestAnyHistoryEndsAsARunFromScratchWould(t *testing.T) {
	random, supply := rand.New(rand.NewPCG(7, 7)), jobtest.Demo(400)
	corpus, supply := slices.Clone(supply[:150]), supply[150:]
	nightly := jobtest.Write(jobtest.New(t), corpus)
	nightly.Ingest.ShardRows, nightly.Ingest.AcceptLoss = 32, true
	nightly.Run()

	for night := range 8 {
		random.Shuffle(len(corpus), func(i, j int) { corpus[i], corpus[j] = corpus[j], corpus[i] })
		removed, edited, added := random.IntN(12), random.IntN(6), random.IntN(20)
		corpus = corpus[removed:]
		for i := range edited {
			corpus[i].Text += fmt.Sprintf(" On day %d the hinge felt flimsy.", night)
		}
		corpus, supply = append(corpus, supply[:added]...), supply[added:]

		outcome := jobtest.Write(nightly, corpus).Run()
		require.Equal(t, []int{added, edited, removed}, []int{outcome.Rows.Added, outcome.Rows.Changed, outcome.Rows.Removed})
		require.Equal(t, min(1, added+edited), jobtest.TasksDone(outcome, "analyze.parse-reviews"), "only the new shard is parsed, also after gc")
		if random.IntN(2) == 0 {
			nightly.GC(gc.Options{KeepRuns: 2})
		}
		if night%2 == 1 {
			fresh := jobtest.Write(jobtest.New(t), corpus)
			fresh.Run()
			jobtest.RequireSameTables(t, fresh, nightly, jobtest.CountTables)
		}
	}
	require.LessOrEqual(t, nightly.GC(gc.Options{KeepRuns: 1}).ShardsAfter, len(corpus)/16+1)
}

func TestAfterGCADeletedReviewIsNowhere(t *testing.T) {
	reviews := jobtest.Demo(300)
	reviews[5].Text = "The battery is superb, said Quillfeather of Vexborough."
	reviews[6].Text = "The cable is flimsy. Call Thistlewick."
	j := jobtest.Write(jobtest.New(t), reviews)
	j.Settings = coordinator.DefaultConfig().Settings
	j.Ingest.ShardRows = 100
	j.Run()
	j.Run()
	require.True(t, j.Holds("Quillfeather"))

	reviews[6].Text = "The cable is flimsy."
	jobtest.Write(j, slices.Delete(reviews, 5, 6)).Run()
	require.NoError(t, os.WriteFile(filepath.Join(j.Out, "objects", "mine.txt"), nil, 0o600))
	before, tables := j.Files(), j.Lines("pairs")
	forecast := j.GC(gc.Options{KeepRuns: 3, DryRun: true})
	require.Equal(t, before, j.Files())

	done := j.GC(gc.Options{KeepRuns: 3})
	require.Equal(t, []int{2, 2}, []int{forecast.DeadRows, done.DeadRows})
	for _, word := range []string{"Quillfeather", "quillfeather", "Thistlewick", "thistlewick"} {
		require.False(t, j.Holds(word), word)
	}
	require.FileExists(t, filepath.Join(j.Out, "objects", "mine.txt"))
	status, err := results.ReadStatus(t.Context(), j.Out)
	require.NoError(t, err)
	require.Len(t, status.Runs, 3)

	again := j.Run()
	require.Zero(t, jobtest.TasksDone(again, "analyze.parse-reviews")+jobtest.TasksDone(again, "analyze.encode-reviews"))
	require.Equal(t, tables, j.Lines("pairs"))
}

func TestADryRunSaysWhatASettingRedoesAndWritesNothing(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), jobtest.Demo(60))
	j.Run()
	for _, stage := range j.Run().Stages {
		require.True(t, stage.Done == 0 || stage.Stage == "ingest", "%s ran again", stage.Stage)
	}

	before := j.Files()
	j.Pairs.Window = 7
	forecast, err := coordinator.DryRun(t.Context(), j.Config)
	require.NoError(t, err)
	require.Contains(t, forecast.Stages, coordinator.StageForecast{Stage: "analyze.parse-reviews", Tasks: 1})
	require.Contains(t, forecast.Stages, coordinator.StageForecast{Stage: "pairs.count-terms", Tasks: 1, ToDo: 1, Reason: "changed: settings"})
	require.Contains(t, forecast.Later, "resolve.apply-models")
	require.Equal(t, before, j.Files())
}

func TestADryRunBlamesNoSettingForNewReviews(t *testing.T) {
	reviews := jobtest.Demo(40)
	j := jobtest.Write(jobtest.New(t), reviews[:20])
	j.Run()
	jobtest.Write(j, reviews).Run()
	j.GC(gc.Options{KeepRuns: 1})
	forecast, err := coordinator.DryRun(t.Context(), j.Config)
	require.NoError(t, err)
	require.Contains(t, forecast.Stages, coordinator.StageForecast{Stage: "analyze.count-languages", Tasks: 1, ToDo: 1, Reason: "changed: shards"})
}

func TestNoModelOutlivesItsCorpus(t *testing.T) {
	reviews := jobtest.Demo(60)
	j := jobtest.Write(jobtest.New(t), reviews[:30])
	j.Steps, j.Categories.Method, j.Ingest.AcceptLoss = []string{plan.Categories}, suaex.Paper, true
	j.Run()
	j.Steps = []string{plan.Pairs}
	jobtest.Write(j, reviews[30:]).Run()
	j.Steps = []string{plan.Categories}
	require.Equal(t, 1, jobtest.TasksDone(j.Run(), "categories.train-vectors"))
}

func TestAStoreFromANewerVersionIsRefusedUntouched(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), jobtest.Demo(20))
	j.Run()
	require.NoError(t, os.WriteFile(filepath.Join(j.Out, schemas.MarkerKey), fmt.Appendf(nil, `{"format":%d}`, schemas.Format+1), 0o600))
	before := j.Files()
	_, err := coordinator.Run(t.Context(), j.Config)
	require.ErrorContains(t, err, "newer aspectmill")
	_, err = gc.Run(t.Context(), j.Out, gc.Options{KeepRuns: 1})
	require.ErrorContains(t, err, "newer aspectmill")
	require.Equal(t, before, j.Files())
}

func TestASecondKindOfDeviceIsRecordedAndNamed(t *testing.T) {
	var log strings.Builder
	j := jobtest.New(t)
	j.Steps, j.Pairs.Extractor, j.Log = []string{"pairs"}, aspe.DefaultSettings().Extractor, slog.New(slog.NewTextHandler(&log, nil))
	night := func(device onnx.Device, text string) []string {
		j.Device, j.Ingest.Append = device, true
		return jobtest.Write(j, []map[string]any{{"text": text}}).Run().Devices
	}
	require.Equal(t, []string{"cpu"}, night(onnx.CPU, "The strap is soft."))
	require.NotContains(t, log.String(), "kinds of device")
	require.Equal(t, []string{"cpu", "rehearsal"}, night(onnx.Rehearsal, "The clip is weak."))
	require.Contains(t, log.String(), "kinds of device")
}
