package dispatch_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/queue"
	"aspectmill/internal/platform/queue/queuetest"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
	"aspectmill/internal/testbed/proctest"
	"aspectmill/schemas"
	"aspectmill/workers"
)

const ackWait = time.Second

func TestHeartbeatsHoldALongTaskAndARepeatOnlyAcknowledges(t *testing.T) {
	t.Parallel()
	f := newFleet(t, queue.Config{AckWait: ackWait})
	f.hire("a", f.square(lasting(5*ackWait)), slots(2)) // the idle slot would take a second delivery
	f.ask(1).succeeds()

	task, err := f.square(nil).Info().Task(0)
	require.NoError(t, err)
	plan, err := workers.SavePlan(f.ctx, f.store, []schemas.Task{task})
	require.NoError(t, err)
	repeat, err := json.Marshal(schemas.Message{Format: schemas.Format, Store: f.store.URL(), Plan: plan})
	require.NoError(t, err)
	require.NoError(t, f.queue.Send(f.ctx, "cpu", "again", [][]byte{repeat}))
	require.True(t, f.log.Until(f.ctx, "a: done", 2))
	assert.Equal(t, onceEach(1), f.timesRun())
}

// muzzle passes one connection to a server, but nothing from the client while it is locked.
type muzzle struct {
	sync.Mutex
	server net.Conn
}

func (m *muzzle) Write(p []byte) (int, error) {
	m.Lock()
	defer m.Unlock()
	return m.server.Write(p)
}

func newMuzzle(t *testing.T, address net.Addr) (m *muzzle, url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	m = &muzzle{}
	m.server, err = net.Dial("tcp", address.String())
	require.NoError(t, err)
	go func() {
		defer listener.Close()
		if client, err := listener.Accept(); err == nil {
			go func() { _, _ = io.Copy(client, m.server) }()
			_, _ = io.Copy(m, client)
		}
	}()
	return m, "nats://" + listener.Addr().String()
}

func TestPausedWorkerWakesToFindItsTaskDone(t *testing.T) {
	t.Parallel()
	nats := queuetest.Server(t, server.Options{AuthTimeout: 60})
	f := newFleet(t, queue.Config{URL: nats.ClientURL(), AckWait: ackWait})
	link, url := newMuzzle(t, nats.Addr())
	overLink := queuetest.Open(t, queue.Config{URL: url, AckWait: ackWait})

	// Its result differs from the other's, as a card's might.
	pause, reported := newGate(), make(chan schemas.Report, 10)
	sleeper := f.square(nil)
	sleeper.Run = func(ctx context.Context, _ *workers.Job, n int) (schemas.Blob, error) {
		return "another", pause.hold(ctx, n)
	}
	f.hire("a", sleeper, func(w *workers.Worker) {
		w.Queue, w.Observe = overLink, func(_ string, report schemas.Report) { reported <- report }
	})
	r := f.ask(1)
	<-pause.entered
	link.Lock()
	f.hire("b", f.square(nil))
	err := r.wait()
	link.Unlock()
	require.NoError(t, err)

	pause.open()
	assert.JSONEq(t, `"`+string(r.squares[0])+`"`, string((<-reported).Result), "the first commit stands")
	r.succeeds()
	assert.Equal(t, map[string]int{"b": 1}, r.Progress().Workers)
	f.ask(1).succeeds()
}

func TestTaskThatKillsItsWorkersIsGivenUpAndAloneRedone(t *testing.T) {
	t.Parallel()
	f := newFleet(t, queue.Config{AckWait: ackWait})
	const poison = 2
	r := f.ask(5)
	for deaths, over := 0, false; !over; deaths++ {
		struck := make(chan struct{})
		w := f.hire("mortal", f.square(func(ctx context.Context, n int) error {
			if n == poison {
				close(struck)
				<-ctx.Done()
			}
			return ctx.Err()
		}))
		select {
		case <-struck:
		case <-r.ended:
			assert.Equal(t, 4, deaths)
			over = true
		}
		w.kill()
		<-w.ended
	}
	task, err := f.square(nil).Info().Task(poison)
	require.NoError(t, err)
	assert.ErrorContains(t, r.wait(), "square task "+string(task.Digest()[:12])+" failed on mortal: 4 workers died")

	f.timesRun()
	f.hire("larger", f.square(nil))
	f.ask(5).succeeds()
	assert.Equal(t, map[int]int{poison: 1}, f.timesRun())
}

func TestTasksThatKillAWorkerOnlyTogetherAreThenRunAlone(t *testing.T) {
	t.Parallel()
	f := newFleet(t, queue.Config{AckWait: ackWait})
	r := f.ask(2)
	for range 2 {
		both := newGate()
		w := f.hire("small", f.square(both.hold), slots(2))
		<-both.entered
		<-both.entered
		w.kill()
		<-w.ended
	}
	var running atomic.Int32
	f.hire("small", f.square(func(ctx context.Context, n int) error {
		defer running.Add(-1)
		assert.EqualValues(t, 1, running.Add(1))
		return lasting(ackWait/2)(ctx, n)
	}), slots(2))
	r.succeeds()
}

func TestRunOutlivesNATSAndItsData(t *testing.T) {
	t.Parallel()
	options := server.Options{Port: int(netip.MustParseAddrPort(proctest.Address(t)).Port())}
	nats := queuetest.Server(t, options)
	f, work := newFleet(t, queue.Config{URL: nats.ClientURL(), AckWait: ackWait}), newGate()
	f.hire("a", f.square(work.hold), slots(2))
	r := f.ask(10)
	<-work.entered
	queuetest.Stop(nats)
	queuetest.Server(t, options)
	work.open()
	r.succeeds()
}

func TestStoreAnswers503ForSeconds(t *testing.T) {
	var down atomic.Bool
	var refusals atomic.Int32
	f := newFleet(t, queue.Config{AckWait: ackWait})
	f.store = f.open(storetest.S3Behind(t, func(w http.ResponseWriter, request *http.Request, s3 http.Handler) {
		if down.Load() {
			refusals.Add(1)
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			s3.ServeHTTP(w, request)
		}
	}))
	f.hire("a", f.square(func(_ context.Context, n int) error {
		if n == 2 {
			down.Store(true)
			time.AfterFunc(3*time.Second, func() { down.Store(false) })
		}
		return nil
	}))
	f.ask(5).succeeds()
	assert.Equal(t, onceEach(5), f.timesRun())
	assert.Positive(t, refusals.Load())
	assert.Less(t, refusals.Load(), int32(20), "the retries did not back off")
}

// A fault after a write is a reply lost: the object is there and the worker does not know it.
func TestFaultAtEachPointOfATask(t *testing.T) {
	t.Parallel()
	const tasks = 12
	var points sync.WaitGroup
	for seed, point := range []string{
		"before get tasks", "after get tasks", "before put objects", "after put objects", "before create tasks", "after create tasks",
	} {
		points.Go(func() {
			t.Run(point, func(t *testing.T) {
				f, fault := newFleet(t, queue.Config{}), storetest.Faults(point, uint64(seed))
				f.hire("a", f.square(nil), slots(3), func(w *workers.Worker) {
					w.Store = storetest.Points{Store: f.store, Visit: func(point, key string) error {
						assert.NotContains(t, point, "delete", key)
						return fault(point, key)
					}}
				})
				f.ask(tasks).succeeds()
				assert.Contains(t, f.log.String(), storetest.ErrInjected.Error())
				assert.Equal(t, 2*tasks+1, countObjects(t, f.store), "a blob and a record for each task, and the plan")
				if strings.HasSuffix(point, "get tasks") || point == "after create tasks" {
					assert.Equal(t, onceEach(tasks), f.timesRun())
				}
			})
		})
	}
	points.Wait()
}

func countObjects(t *testing.T, s store.Store) (n int) {
	for _, err := range s.List(t.Context(), "") {
		require.NoError(t, err)
		n++
	}
	return n
}
