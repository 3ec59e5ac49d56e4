package queue

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// pollTime is how long one request for a task stands at the server.
const pollTime = 5 * time.Second

// Slot takes one task at a time from a role's queue, so that no worker hoards tasks.
type Slot struct {
	queue    *Queue
	role     string
	consumer jetstream.Consumer
}

// Slot returns a place for one task. It is for one goroutine.
func (q *Queue) Slot(role string) *Slot { return &Slot{queue: q, role: role} }

// Next waits a few seconds for a task, and returns nil if none came. The task is held, with
// heartbeats, until Finish or Abandon.
func (s *Slot) Next(ctx context.Context) (*Delivery, error) {
	poll, cancel := context.WithTimeout(ctx, pollTime)
	defer cancel()
	if s.consumer == nil {
		consumer, err := s.queue.consumer(poll, s.role)
		if err != nil {
			return nil, err
		}
		s.consumer = consumer
	}
	message, err := s.consumer.Next(jetstream.FetchContext(poll))
	if err != nil {
		s.consumer = nil // silence may mean that the server has lost it
		if errors.Is(err, nats.ErrTimeout) || poll.Err() != nil {
			err = nil
		}
		return nil, err
	}
	metadata, err := message.Metadata()
	if err != nil {
		return nil, err
	}
	delivery := &Delivery{
		Task: message.Data(), Count: int(metadata.NumDelivered),
		conn: s.queue.conn, message: message, ended: make(chan struct{}),
	}
	go delivery.heartbeat(s.consumer.CachedInfo().Config.AckWait / 3)
	return delivery, nil
}

// Delivery is a task in a worker's hands.
type Delivery struct {
	Task  []byte
	Count int // 1, plus the workers that went silent while they held it

	conn    *nats.Conn
	message jetstream.Msg
	ended   chan struct{}
}

func (d *Delivery) heartbeat(interval time.Duration) {
	for tick := time.Tick(interval); ; {
		select {
		case <-tick:
			_ = d.message.InProgress() // at worst the task is done twice
		case <-d.ended:
			return
		}
	}
}

// Finish reports to the task's coordinator and takes the task off the queue.
func (d *Delivery) Finish(ctx context.Context, report []byte) error {
	defer d.Abandon()
	subject := d.message.Subject()
	run := subject[strings.LastIndexByte(subject, '.')+1:]
	if err := d.conn.Publish(reportSubject+run, report); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pollTime)
	defer cancel()
	return d.message.DoubleAck(ctx)
}

// Abandon stops the heartbeats, so that the task goes to another worker in time.
func (d *Delivery) Abandon() { close(d.ended) }
