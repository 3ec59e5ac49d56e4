package dispatch_test

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/queue"
	"aspectmill/internal/platform/queue/queuetest"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/testbed/proctest"
	"aspectmill/schemas"
	"aspectmill/workers"
	"aspectmill/workers/dispatch"
)

// fleet is a queue, a store and workers in this process, with a stage that stands for any other.
type fleet struct {
	t     testing.TB
	ctx   context.Context // ends if the test is stuck
	queue *queue.Queue
	store store.Store
	log   proctest.Log // of all coordinators, and a line for each attempt by a worker

	mu   sync.Mutex
	runs map[int]int // how often the stage has started on each number
}

func newFleet(t testing.TB, config queue.Config) *fleet {
	ctx, cancel := context.WithTimeout(t.Context(), proctest.Patience)
	t.Cleanup(cancel)
	f := &fleet{t: t, ctx: ctx, queue: queuetest.Open(t, config), runs: map[int]int{}}
	f.store = f.open(t.TempDir())
	return f
}

func (f *fleet) open(location string) store.Store {
	s, err := store.Open(location)
	require.NoError(f.t, err)
	return s
}

func (f *fleet) logger() *slog.Logger { return slog.New(slog.NewTextHandler(&f.log, nil)) }

type stage = workers.Stage[int, schemas.Blob]

// square stores the square of a number. It first calls meanwhile, if there is one.
func (f *fleet) square(meanwhile func(ctx context.Context, n int) error) stage {
	return stage{Name: "square", Role: workers.CPU, Version: 1, Run: func(ctx context.Context, job *workers.Job, n int) (schemas.Blob, error) {
		f.mu.Lock()
		f.runs[n]++
		f.mu.Unlock()
		if meanwhile != nil {
			if err := meanwhile(ctx, n); err != nil {
				return "", err
			}
		}
		return store.PutBlob(ctx, job.Store, fmt.Append(nil, n*n))
	}}
}

func (f *fleet) timesRun() (times map[int]int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	times, f.runs = f.runs, map[int]int{}
	return times
}

func onceEach(n int) map[int]int {
	times := map[int]int{}
	for i := range n {
		times[i] = 1
	}
	return times
}

type worker struct {
	drain, kill func()
	ended       chan struct{}
}

// hire starts a worker with one slot, after any changes to it.
func (f *fleet) hire(name string, s workers.AnyStage, changes ...func(*workers.Worker)) worker {
	w := &workers.Worker{Name: name, Queue: f.queue, Store: f.store, Stages: []workers.AnyStage{s}, Slots: 1, Log: slog.New(slog.DiscardHandler)}
	w.Observe = func(_ string, report schemas.Report) { _, _ = fmt.Fprintf(&f.log, "%s: %s\n", name, report.Outcome) }
	for _, change := range changes {
		change(w)
	}
	work, kill := context.WithCancel(f.ctx)
	intake, drain := context.WithCancel(work)
	hired := worker{drain, kill, make(chan struct{})}
	go func() {
		defer close(hired.ended)
		assert.NoError(f.t, w.Run(intake, work))
	}()
	f.t.Cleanup(func() {
		kill()
		<-hired.ended
	})
	return hired
}

func slots(n int) func(*workers.Worker) { return func(w *workers.Worker) { w.Slots = n } }

// run is a coordinator that asks for the squares of the first few numbers.
type run struct {
	*dispatch.Dispatcher
	fleet   *fleet
	ended   chan struct{}
	squares []schemas.Blob
	err     error
}

func (f *fleet) start(out store.Store, s stage, n int) *run {
	d := &dispatch.Dispatcher{Store: out, Queue: f.queue, Log: f.logger()}
	r := &run{Dispatcher: d, fleet: f, ended: make(chan struct{})}
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	go func() {
		defer close(r.ended)
		r.squares, r.err = dispatch.All(f.ctx, d, s, numbers)
	}()
	return r
}

// ask starts a run on the fleet's own store.
func (f *fleet) ask(n int) *run { return f.start(f.store, f.square(nil), n) }

func (r *run) wait() error {
	<-r.ended
	return r.err
}

// succeeds checks that each result is right, is in the store and was counted once.
func (r *run) succeeds() {
	t := r.fleet.t
	t.Helper()
	require.NoError(t, r.wait(), "%s", &r.fleet.log)
	for n, blob := range r.squares {
		data, err := store.GetBlob(r.fleet.ctx, r.Store, blob)
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprint(n*n), string(data))
	}
	cost := r.Progress().Stages[0]
	assert.Equal(t, len(r.squares), cost.Tasks)
	assert.Equal(t, cost.Tasks, cost.Reused+cost.Done)
	assert.Len(t, r.Tasks(), cost.Tasks)
}

// gate holds a stage until the test opens it.
type gate struct{ entered, opened chan struct{} }

func newGate() gate { return gate{make(chan struct{}, 100), make(chan struct{})} }

func (g gate) hold(ctx context.Context, _ int) error {
	g.entered <- struct{}{}
	select {
	case <-g.opened:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) open() { close(g.opened) }

// lasting is a stage's work of a given length.
func lasting(d time.Duration) func(context.Context, int) error {
	return func(ctx context.Context, _ int) error {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
		return ctx.Err()
	}
}
