package coordinator

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/aspe"
	"aspectmill/internal/testbed/demo"
	"aspectmill/results"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

// job runs the coordinator on one input file and one output folder. It starts as the cheapest
// job there is: pairs, by the rules.
type job struct {
	Config
	t *testing.T
}

func newJob(t *testing.T) *job {
	config, dir := DefaultConfig(), t.TempDir()
	config.Inputs, config.Out = []string{filepath.Join(dir, "reviews.jsonl")}, filepath.Join(dir, "out")
	config.Steps, config.Pairs.Extractor, config.Log = []string{plan.Pairs}, aspe.Rules, slog.New(slog.DiscardHandler)
	return &job{config, t}
}

func demoReviews(n int) []demo.Review { return slices.Collect(demo.Reviews(n, 1)) }

func writeInput[T any](j *job, rows []T) *job {
	var lines bytes.Buffer
	for _, row := range rows {
		require.NoError(j.t, json.NewEncoder(&lines).Encode(row))
	}
	require.NoError(j.t, os.WriteFile(j.Inputs[0], lines.Bytes(), 0o600))
	return j
}

func (j *job) run() *Outcome {
	j.t.Helper()
	outcome, err := Run(j.t.Context(), j.Config)
	require.NoError(j.t, err)
	return outcome
}

// lines returns a table of the latest run as sorted JSON lines.
func (j *job) lines(table string) []string {
	run, err := results.Open(j.t.Context(), j.Out)
	require.NoError(j.t, err)
	var exported strings.Builder
	require.NoError(j.t, run.Export(j.t.Context(), &exported, table, "jsonl"))
	return slices.Sorted(strings.Lines(exported.String()))
}

func rowsOf[T any](j *job, table schemas.Table[T]) []T {
	lines := j.lines(table.Name())
	rows := make([]T, len(lines))
	for i, line := range lines {
		require.NoError(j.t, json.Unmarshal([]byte(line), &rows[i]))
	}
	return rows
}

// countTables are those that depend on the corpus alone, and on no model kept from run to run.
var countTables = []string{"reviews", "pairs", "terms", "aspects", "item_aspects", "user_aspects", "changes", "trends"}

func requireSameTables(t *testing.T, want, got *job, tables []string) {
	t.Helper()
	for _, table := range tables {
		require.Equal(t, want.lines(table), got.lines(table), table)
	}
}

// tasksDone returns how many tasks of a stage a run did, as opposed to reused.
func tasksDone(outcome *Outcome, stage string) int {
	i := slices.IndexFunc(outcome.Stages, func(cost schemas.StageCost) bool { return cost.Stage == stage })
	return outcome.Stages[i].Done
}
