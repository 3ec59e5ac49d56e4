//go:build linux

package clustertest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/testbed/proctest"
)

func TestWholeJobOnWorkersWithNoModelsAndNoHub(t *testing.T) {
	c := onMinIO(t)
	library, err := onnx.Library(t.Context(), onnx.CPU)
	require.NoError(t, err)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		t.Errorf("a worker asked the hub for %s", request.URL)
		http.NotFound(w, request)
	}))
	defer hub.Close()
	bare := func(role string, variables ...string) *exec.Cmd {
		worker, home := c.worker(role), t.TempDir()
		worker.Env = append(append(worker.Env, "HOME="+home, "XDG_CACHE_HOME="+home, "PATH=", "HF_ENDPOINT="+hub.URL), variables...)
		return worker
	}
	c.hire(bare("cpu"), bare("cpu"), bare("gpu", onnx.LibraryVariable+"="+library))

	j := demoJob(t, 600, "--shard-rows 200")
	r := c.run(t, j)
	want := j.local(t)
	for _, table := range []string{"pairs", "categories", "predictions"} {
		require.NotEmpty(t, want[table], table)
	}
	r.publishes(want)
}

func TestTwoRunsShareWorkersThatComeAndGo(t *testing.T) {
	c, small, other := onFolder(t), smallJob(t), demoJob(t, 100, byRules+"--shard-rows 10")
	first, second := c.run(t, small), c.run(t, other)
	leaving := c.hire(c.worker("cpu"))[0]
	require.True(t, first.advance(3))
	leaving.Signal(syscall.SIGTERM)
	assert.Zero(t, leaving.ExitCode(t), "%s", &leaving.Log)
	assert.NotContains(t, leaving.Log.String(), "task not done")

	c.hire(c.worker("cpu"), c.worker("cpu"))
	first.publishes(small.local(t))
	second.publishes(other.local(t))
}

func get(t *testing.T, address, path string) (status int, body string) {
	response, err := http.Get("http://" + address + path)
	require.NoError(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(page)
}

func TestAnOperatorSeesWhatGoesOn(t *testing.T) {
	c, coordinatorAt, workerAt := onFolder(t), proctest.Address(t), proctest.Address(t)
	j := demoJob(t, 30, byRules+"--shard-rows 10")
	r := c.run(t, append(j, "--metrics", coordinatorAt))
	const notice = "the cpu queue has no workers"
	r.coordinator.Await(t, notice)
	require.Eventually(t, func() bool {
		status, _ := c.command("status", r.out).Output()
		return strings.Contains(string(status), ": running\n") && strings.Contains(string(status), notice)
	}, proctest.Patience, ackWait/6)
	_, page := get(t, coordinatorAt, "/metrics")
	assert.Contains(t, page, `aspectmill_run_tasks{stage="analyze.parse-reviews",state="open"} 3`)
	assert.Equal(t, 3, c.start(c.command(j.into(r.out)...)).ExitCode(t), "a second run on the output")

	worker := c.hire(c.worker("cpu", "--metrics", workerAt))[0]
	r.succeeds()
	_, page = get(t, workerAt, "/metrics")
	assert.Contains(t, page, `aspectmill_attempts_total{outcome="done",stage="analyze.parse-reviews"} 3`)
	for line := range strings.Lines(worker.Log.String()) {
		assert.True(t, json.Valid([]byte(line)), line)
	}
	assert.NotContains(t, output(t, c.command("status", r.out, "--json")), token)

	probe := func(path string) int {
		status, _ := get(t, workerAt, path)
		return status
	}
	assert.Equal(t, http.StatusOK, probe("/readyz"))
	assert.Regexp(t, `ok +queue +NATS holds(.*\n)+ok +store`, output(t, c.command("doctor")))
	c.nats.Kill()
	assert.Equal(t, http.StatusServiceUnavailable, probe("/readyz"))
	assert.Equal(t, http.StatusOK, probe("/healthz"))
}

func TestWorkerWithTheWrongTokenExits(t *testing.T) {
	c := onFolder(t)
	worker := c.start(c.worker("cpu", "--nats-token", "wrong"))
	assert.Equal(t, 1, worker.ExitCode(t))
	assert.Contains(t, worker.Log.String(), "Authorization Violation")
}

// peakMemory is in kilobytes.
func peakMemory(t *testing.T, process *proctest.Process) (peak float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Process.Pid))
	require.NoError(t, err)
	_, figure, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(figure, &peak)
	require.NoError(t, err)
	return peak
}

// A worker's peak levels off only at a full partition of 32,000 reviews. Ten of those are too many
// for a test, so this one allows for the rise on the way there.
func TestTenTimesTheRowsDoNotDoubleAWorkersMemory(t *testing.T) {
	const rows, sentence = 4096, "The strap is soft, but we drove to town on Monday. "
	c := onFolder(t)
	worker := c.hire(c.worker("cpu"))[0]
	c.run(t, demoJob(t, rows, byRules)).succeeds()
	before := peakMemory(t, worker)

	huge := fmt.Sprintf(`{"review_id": "huge", "text": %q}`, strings.Repeat(sentence, 1_000_000/len(sentence)))
	r := c.run(t, demoJob(t, 10*rows, byRules, huge))
	r.succeeds()
	assert.Contains(t, output(t, c.command("status", r.out, "--json")), fmt.Sprintf(`"reviews": %d`, 10*rows+1))
	after := peakMemory(t, worker)
	t.Logf("peak memory: %.0f MB, then %.0f MB", before/1024, after/1024)
	assert.Less(t, after, 2*before)
}
