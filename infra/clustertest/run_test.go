//go:build linux

package clustertest

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/testbed/demo"
	"aspectmill/internal/testbed/proctest"
	"aspectmill/results"
)

// job is the arguments of `aspectmill run`, but for --out.
type job []string

// demoJob mines so many generated reviews, and any more lines.
func demoJob(t testing.TB, reviews int, flags string, lines ...string) job {
	var corpus strings.Builder
	require.NoError(t, demo.Write(&corpus, reviews, 1))
	input := filepath.Join(t.TempDir(), "reviews.jsonl")
	require.NoError(t, os.WriteFile(input, []byte(corpus.String()+strings.Join(lines, "\n")), 0o600))
	return append(job{"run", input}, strings.Fields(flags)...)
}

const byRules = "--steps pairs --extractor rules "

// smallJob has about a hundred short tasks.
func smallJob(t testing.TB) job { return demoJob(t, 240, byRules+"--shard-rows 10") }

func (j job) into(out string) []string { return slices.Concat(j, []string{"--out", out}) }

// tables has each table's rows as JSON, sorted.
type tables map[string][]string

// local does the job in one process, on a folder.
func (j job) local(t testing.TB) tables {
	out := t.TempDir()
	output(t, exec.Command(*aspectmill, append(j.into(out), "--device", "cpu")...))
	found := tablesIn(t, out)
	require.NotEmpty(t, found["pairs"])
	return found
}

func tablesIn(t testing.TB, out string) tables {
	published, err := results.Open(t.Context(), out)
	require.NoError(t, err)
	found := tables{}
	for table := range published.Tables {
		var rows strings.Builder
		require.NoError(t, published.Export(t.Context(), &rows, table, "jsonl"))
		found[table] = slices.Sorted(strings.Lines(rows.String()))
	}
	return found
}

// run is a job on a cluster, and its latest coordinator.
type run struct {
	*cluster
	t           testing.TB
	job         job
	out         string
	coordinator *proctest.Process
}

func (c *cluster) run(t testing.TB, j job) *run {
	r := &run{cluster: c, t: t, job: j, out: c.store + "/" + rand.Text()}
	r.coordinate()
	return r
}

func (r *run) coordinate() { r.coordinator = r.start(r.command(r.job.into(r.out)...)) }

// advance waits for the workers to do so many more tasks, and reports false if the coordinator ends first.
func (r *run) advance(tasks int) bool {
	ctx, cancel := context.WithTimeout(r.coordinator.Alive, proctest.Patience)
	defer cancel()
	r.log.Until(ctx, taskDone, r.tasksDone()+tasks)
	require.NotErrorIs(r.t, ctx.Err(), context.DeadlineExceeded, "stuck:\n%s", r.log.Tail())
	return r.coordinator.Alive.Err() == nil
}

func (r *run) succeeds() {
	r.t.Helper()
	require.Zero(r.t, r.coordinator.ExitCode(r.t), "%s\nand in all:\n%s", &r.coordinator.Log, r.log.Tail())
}

// publishes waits for the run, and compares its tables row for row.
func (r *run) publishes(want tables) {
	r.t.Helper()
	r.succeeds()
	got := tablesIn(r.t, r.out)
	require.Len(r.t, got, len(want))
	for table := range want {
		require.Equal(r.t, want[table], got[table], table)
	}
}
