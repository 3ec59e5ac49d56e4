package dispatch_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/queue"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
	"aspectmill/schemas"
	"aspectmill/workers"
	"aspectmill/workers/dispatch"
)

func TestDoneTasksAreReused(t *testing.T) {
	f := newFleet(t, queue.Config{})
	f.hire("a", f.square(nil))
	f.ask(3).succeeds()
	second := f.ask(5)
	second.succeeds()
	assert.Equal(t, 3, second.Progress().Stages[0].Reused)
	assert.Equal(t, onceEach(5), f.timesRun())
}

// Each task ends only when the other worker is in one too, so a worker that took a second task
// ahead of time would leave the last of them waiting.
func TestNoWorkerHoardsTasks(t *testing.T) {
	f := newFleet(t, queue.Config{})
	meeting := make(chan struct{})
	meet := func(ctx context.Context, _ int) error {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
		case <-ctx.Done():
		}
		return ctx.Err()
	}
	f.hire("a", f.square(meet))
	f.hire("b", f.square(meet))
	r := f.ask(10)
	r.succeeds()
	assert.Equal(t, onceEach(10), f.timesRun())
	assert.Equal(t, map[string]int{"a": 5, "b": 5}, r.Progress().Workers)
}

func TestStuckWorkerHoldsBackOnlyItsOwnTask(t *testing.T) {
	f, slow := newFleet(t, queue.Config{}), newGate()
	f.hire("slow", f.square(slow.hold))
	r := f.ask(10)
	<-slow.entered
	f.hire("fast", f.square(nil))
	require.True(t, f.log.Until(f.ctx, "fast: done", 9))
	slow.open()
	r.succeeds()
}

func TestDrainingWorkerFinishesItsTaskAndTakesNoOther(t *testing.T) {
	f, work := newFleet(t, queue.Config{}), newGate()
	leaving := f.hire("leaving", f.square(work.hold))
	r := f.ask(3)
	<-work.entered
	leaving.drain()
	work.open()
	<-leaving.ended
	f.hire("staying", f.square(nil))
	r.succeeds()
	assert.Equal(t, map[string]int{"leaving": 1, "staying": 2}, r.Progress().Workers)
}

func TestTwoRunsShareAFleet(t *testing.T) {
	f := newFleet(t, queue.Config{})
	first := f.start(f.open(f.store.URL()+"/first"), f.square(nil), 30)
	second := f.start(f.open(f.store.URL()+"/second"), f.square(nil), 20)
	f.hire("a", f.square(nil), slots(2))
	f.hire("b", f.square(nil), slots(2))
	first.succeeds()
	second.succeeds()
}

func TestQueueWithoutWorkersIsReported(t *testing.T) {
	t.Parallel()
	f := newFleet(t, queue.Config{})
	r := f.ask(2)
	f.log.Await(t, "the cpu queue has no workers")
	f.hire("late", f.square(nil))
	r.succeeds()
	assert.Contains(t, r.Progress().Failures[0], "no workers", "status shows it too")
}

func TestUnfitWorkerRefusesAndSaysWhy(t *testing.T) {
	t.Parallel()
	f := newFleet(t, queue.Config{})
	changed := func(change func(*stage)) stage {
		s := f.square(nil)
		change(&s)
		return s
	}
	unfit := map[string]stage{
		"needs version 1 of square and this worker has 2": changed(func(s *stage) { s.Version = 2 }),
		"for square and this worker has retrained":        changed(func(s *stage) { s.Models = func() string { return "retrained" } }),
		"this worker has no stage":                        changed(func(s *stage) { s.Name = "cube" }),
	}
	for _, s := range unfit {
		f.hire("unfit", s)
	}
	f.hire("unfit", f.square(nil), func(w *workers.Worker) { w.Store = f.open(t.TempDir()) })
	r := f.ask(12)
	for reason := range unfit {
		f.log.Await(t, reason)
	}
	f.log.Await(t, "is not under this worker's --store")
	assert.Empty(t, f.timesRun())

	f.hire("fit", f.square(nil), slots(16))
	r.succeeds()
	assert.Equal(t, map[string]int{"fit": 12}, r.Progress().Workers)
}

// elsewhere is a store that has another's address but not its objects, like a mount that is missing.
type elsewhere struct {
	store.Store
	url string
}

func (e elsewhere) URL() string { return e.url }

func TestWorkerWithoutTheMountRefusesRatherThanCryDamage(t *testing.T) {
	f := newFleet(t, queue.Config{})
	f.hire("unmounted", f.square(nil), func(w *workers.Worker) { w.Store = elsewhere{f.open(t.TempDir()), f.store.URL()} })
	f.ask(1)
	f.log.Await(t, "this worker sees nothing at "+f.store.URL())
}

func TestMessageOfAnotherFormatIsRefused(t *testing.T) {
	f := newFleet(t, queue.Config{})
	f.hire("old", f.square(nil))
	require.NoError(t, f.queue.Send(f.ctx, "cpu", "run", [][]byte{[]byte("not JSON"), []byte(`{"format": 99}`)}))
	f.log.Await(t, "old: refused")
	f.ask(1).succeeds()
}

func TestFailuresEndTheRunByName(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		fail  func() error
		tries int
		want  string
	}{
		"lasting": {func() error { return errors.New("no space left") }, 4, `^square task \w{12} failed on a: no space left$`},
		"huge":    {func() error { panic(strings.Repeat("x", 2<<20)) }, 1, `^square task \w{12} failed on a: panic: x`},
		"input":   {func() error { return schemas.InputError{Err: errors.New("no such word")} }, 1, `^no such word$`},
		"damage":  {func() error { return store.DamagedError{Blob: schemas.BlobOf(nil)} }, 1, `^square task \w{12}: objects/e3/e3b0\w+ is missing or damaged`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t, queue.Config{})
			f.hire("a", f.square(func(context.Context, int) error { return test.fail() }))
			err := f.ask(1).wait()
			require.Error(t, err)
			assert.Regexp(t, test.want, err.Error())
			assert.Equal(t, map[int]int{0: test.tries}, f.timesRun())
		})
	}
}

func TestBrokenWorkerCannotEndARunWhileASoundOneIsBusy(t *testing.T) {
	t.Parallel()
	f, busy := newFleet(t, queue.Config{}), newGate()
	f.hire("sound", f.square(busy.hold))
	r := f.ask(2)
	<-busy.entered
	f.hire("broken", f.square(func(context.Context, int) error { return errors.New("the card is gone") }))
	require.True(t, f.log.Until(f.ctx, "broken: failed", 5))
	busy.open()
	r.succeeds()
}

func TestTaskThatFailsEverywhereEndsTheRun(t *testing.T) {
	t.Parallel()
	f := newFleet(t, queue.Config{})
	for _, name := range []string{"a", "b"} {
		f.hire(name, f.square(func(context.Context, int) error { return errors.New("no space left") }))
	}
	assert.ErrorContains(t, f.ask(1).wait(), "no space left")
	assert.Contains(t, f.log.String(), "a: failed")
	assert.Contains(t, f.log.String(), "b: failed")
}

func TestResultTooLargeForNATSComesThroughTheStore(t *testing.T) {
	f := newFleet(t, queue.Config{})
	large := workers.Stage[int, string]{Name: "large", Role: workers.CPU, Run: func(_ context.Context, _ *workers.Job, n int) (string, error) {
		return strings.Repeat("x", n), nil
	}}
	f.hire("a", large)
	results, err := dispatch.All(f.ctx, &dispatch.Dispatcher{Store: f.store, Queue: f.queue, Log: f.logger()}, large, []int{2 << 20})
	require.NoError(t, err)
	assert.Len(t, results[0], 2<<20)
}

func TestDamagedCommitRecordIsDoneAgain(t *testing.T) {
	f := newFleet(t, queue.Config{})
	f.hire("a", f.square(nil))
	first := f.ask(1)
	first.succeeds()
	require.NoError(t, f.store.Put(f.ctx, first.Tasks()[0].Key(), []byte(`{"stage": "squ`)))
	f.ask(1).succeeds()
	assert.Equal(t, map[int]int{0: 2}, f.timesRun())
}

// counting counts the requests made of a store.
func counting(s store.Store, requests *atomic.Int64) store.Store {
	return storetest.Points{Store: s, Visit: func(point, _ string) error {
		if strings.HasPrefix(point, "before") {
			requests.Add(1)
		}
		return nil
	}}
}

func TestStoreRequestsPerTaskDoNotGrow(t *testing.T) {
	for _, tasks := range []int{10, 200} {
		f := newFleet(t, queue.Config{})
		var byCoordinator, byWorker atomic.Int64
		other := f.square(nil)
		other.Name = "other"
		f.hire("a", f.square(nil), slots(4), func(w *workers.Worker) { w.Stages, w.Store = append(w.Stages, other), counting(f.store, &byWorker) })
		var stages sync.WaitGroup // two at once, so that their tasks mix in the queue
		for _, s := range []stage{f.square(nil), other} {
			stages.Go(func() { assert.NoError(t, f.start(counting(f.store, &byCoordinator), s, tasks).wait()) })
		}
		stages.Wait()
		// A stage costs its plan. A task costs a look by each side, its blob and its record.
		assert.EqualValues(t, 2*(1+tasks), byCoordinator.Load())
		assert.EqualValues(t, 2*(1+3*tasks), byWorker.Load())
	}
}

func TestTasksWithLargeArgumentsComeInSeveralPlans(t *testing.T) {
	f := newFleet(t, queue.Config{})
	length := workers.Stage[string, int]{Name: "length", Role: workers.CPU, Version: 1,
		Run: func(_ context.Context, _ *workers.Job, text string) (int, error) { return len(text), nil },
	}
	f.hire("a", f.square(nil), func(w *workers.Worker) { w.Stages = []workers.AnyStage{length} })
	lengths := []int{5 << 20, 4 << 20, 1, 9 << 20, 2}
	var texts []string
	for _, n := range lengths {
		texts = append(texts, strings.Repeat("x", n))
	}
	got, err := dispatch.All(f.ctx, &dispatch.Dispatcher{Store: f.store, Queue: f.queue, Log: f.logger()}, length, texts)
	require.NoError(t, err)
	assert.Equal(t, lengths, got)
	plans := 0
	for _, err := range f.store.List(f.ctx, schemas.BlobFolder) {
		require.NoError(t, err)
		plans++
	}
	assert.Equal(t, 3, plans)
}
