package dispatch_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/queue"
	"aspectmill/internal/platform/queue/queuetest"
	"aspectmill/workers"
)

// simulate has workers, each with a connection of its own to a NATS server on loopback, settle
// tasks that each hold a worker for a time and write a blob to a folder.
func simulate(b *testing.B, fleetSize, tasks int, hold time.Duration) (perSecond, requestsPerTask float64) {
	config := queue.Config{URL: queuetest.Server(b, server.Options{}).ClientURL()}
	f := newFleet(b, config)
	for i := range fleetSize {
		own := queuetest.Open(b, config)
		defer f.hire(fmt.Sprint(i), f.square(lasting(hold)), func(w *workers.Worker) { w.Queue = own }).kill()
	}
	var requests atomic.Int64
	started := time.Now()
	require.NoError(b, f.start(counting(f.store, &requests), f.square(nil), tasks).wait())
	return float64(tasks) / time.Since(started).Seconds(), float64(requests.Load()) / float64(tasks)
}

func BenchmarkThirtyTwoCards(b *testing.B) {
	const shardOnACard = 1024 * time.Second / 20_000 // a shard's reviews, at the target for an H100
	const shardsPerCard = 100
	for b.Loop() {
		one, _ := simulate(b, 1, shardsPerCard, shardOnACard)
		many, _ := simulate(b, 32, 32*shardsPerCard, shardOnACard)
		b.ReportMetric(many/one, "x-one-worker")
		b.ReportMetric(many, "shards/s")
	}
}

func BenchmarkTwoHundredWorkers(b *testing.B) {
	for _, tasks := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(tasks, " tasks"), func(b *testing.B) {
			for b.Loop() {
				perSecond, requests := simulate(b, 200, tasks, time.Millisecond)
				b.ReportMetric(perSecond, "tasks/s")
				b.ReportMetric(requests, "coordinator-requests/task")
			}
		})
	}
}
