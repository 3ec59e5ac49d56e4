//go:build linux

package clustertest

import (
	"flag"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/results"
)

// A fault strikes a run in progress, and then does what a supervisor would: it starts again what
// it killed. One that needs a worker takes the one with the given number.
type fault struct {
	name   string
	strike func(r *run, worker int)
}

var outages = []fault{
	{"worker killed", func(r *run, worker int) {
		r.workers[worker].Kill()
		r.workers[worker] = r.start(r.worker("cpu"))
	}},
	{"worker paused", func(r *run, worker int) {
		paused := r.workers[worker]
		paused.Signal(syscall.SIGSTOP)
		time.AfterFunc(ackWait*3/2, func() { paused.Signal(syscall.SIGCONT) })
	}},
	{"coordinator killed", func(r *run, _ int) {
		r.coordinator.Kill()
		r.coordinate()
	}},
	{"MinIO killed", func(r *run, _ int) {
		r.minio.Kill()
		r.minio.Start(r.owner)
	}},
	{"NATS killed and wiped", func(r *run, _ int) {
		r.nats.Kill()
		r.startNATS()
	}},
}

func TestTablesEqualALocalRunsAfterEachOutage(t *testing.T) {
	c, j := onMinIO(t).hireThree(), smallJob(t)
	want := j.local(t)
	for _, outage := range outages {
		t.Run(outage.name, func(t *testing.T) {
			r := c.run(t, j)
			require.True(t, r.advance(8), "the run ended before the fault:\n%s", &r.coordinator.Log)
			outage.strike(r, 0)
			r.publishes(want)
		})
	}
}

func TestFullDiskFailsTheRunAndTheNextCarriesOn(t *testing.T) {
	j := smallJob(t)
	want := j.local(t)
	for name, test := range map[string]struct {
		start func(testing.TB) *cluster
		cause string
	}{
		"folder": {onFolder, "no space left on device"},
		"MinIO":  {onMinIO, "minimum free drive threshold"},
	} {
		t.Run(name, func(t *testing.T) {
			r := test.start(t).hireThree().run(t, j)
			require.True(t, r.advance(8))
			r.disk.fill(t)
			require.Equal(t, 1, r.coordinator.ExitCode(t))
			assert.Contains(t, r.coordinator.Log.String(), test.cause)
			_, err := results.Open(t.Context(), r.out)
			assert.ErrorIs(t, err, results.ErrNoRun)

			r.disk.free(t)
			r.coordinate()
			r.publishes(want)
		})
	}
}

var (
	soakFaults = flag.Int("faults", 0, "how many faults TestSoak deals")
	soakSeed   = flag.Uint64("seed", 1, "picks them, their victims, and the tasks between them")
)

func TestSoak(t *testing.T) {
	if *soakFaults == 0 {
		t.Skip("`task soak` runs this")
	}
	random := rand.New(rand.NewPCG(*soakSeed, 0))
	diskWasFull, endedByDisk := false, 0
	faults := append([]fault{{"disk full", func(r *run, _ int) {
		r.disk.fill(t)
		time.Sleep(2 * time.Second) // long enough to fail tasks, and now and then the run
		r.disk.free(t)
		diskWasFull = true
	}}}, outages...)

	c, j := onMinIO(t).hireThree(), smallJob(t)
	want, dealt, runs := j.local(t), map[string]int{}, 0
	for left := *soakFaults; left > 0; runs++ {
		r := c.run(t, j)
		for diskWasFull = false; ; {
			if left > 0 && r.advance(1+random.IntN(12)) {
				next := faults[random.IntN(len(faults))]
				t.Logf("run %d: %s", runs+1, next.name)
				next.strike(r, random.IntN(len(r.workers)))
				dealt[next.name]++
				left--
			} else if r.coordinator.ExitCode(t) == 1 && diskWasFull { // no other fault may end a run
				t.Logf("run %d: starting again after:\n%s", runs+1, r.coordinator.Log.Tail())
				diskWasFull = false
				endedByDisk++
				r.coordinate()
			} else {
				break
			}
		}
		r.publishes(want)
	}
	t.Logf("%d runs equal a local run after %v; a full disk stopped one %d times", runs, dealt, endedByDisk)
}
