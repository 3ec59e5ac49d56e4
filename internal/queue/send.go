package queue

import (
	"context"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Send adds a run's tasks to a role's queue. Sending one twice is harmless, so none has an id.
func (q *Queue) Send(ctx context.Context, role, run string, tasks [][]byte) error {
	if _, err := q.consumer(ctx, role); err != nil {
		return err
	}
	for _, task := range tasks {
		if _, err := q.js.Publish(ctx, taskSubjects+role+"."+run, task); err != nil {
			return err
		}
	}
	return nil
}

// Withdraw drops the tasks that a run still has queued.
func (q *Queue) Withdraw(ctx context.Context, run string) error {
	stream, err := q.stream(ctx)
	if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject(taskSubjects+"*."+run))
}

// Backlog is the state of one role's queue.
type Backlog struct {
	Tasks   uint64 // of the run that asked, waiting or being worked on
	Staffed bool   // some worker is busy or asking for a task
}

// Backlog looks at a role's queue.
func (q *Queue) Backlog(ctx context.Context, role, run string) (Backlog, error) {
	consumer, err := q.consumer(ctx, role)
	if err != nil {
		return Backlog{}, err
	}
	stream, err := q.stream(ctx)
	if err != nil {
		return Backlog{}, err
	}
	subject := taskSubjects + role + "." + run
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(subject))
	if err != nil {
		return Backlog{}, err
	}
	workers := consumer.CachedInfo()
	return Backlog{Tasks: info.State.Subjects[subject], Staffed: workers.NumWaiting+workers.NumAckPending > 0}, nil
}

// Listen calls handle with each report on a run's tasks, one at a time, until stop is called.
func (q *Queue) Listen(run string, handle func(report []byte)) (stop func(), err error) {
	subscription, err := q.conn.Subscribe(reportSubject+run, func(message *nats.Msg) { handle(message.Data) })
	if err != nil {
		return nil, err
	}
	return func() { _ = subscription.Unsubscribe() }, nil
}
