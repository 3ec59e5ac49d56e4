package workers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"slices"

	"aspectmill/internal/platform/queue"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

const (
	// maxDeliveries stops a task that kills its worker from killing the whole fleet.
	maxDeliveries = 4
	// sharedDeliveries is how many of those may run beside other tasks.
	sharedDeliveries = 2
)

// verdict is an error whose outcome is not schemas.Failed.
type verdict struct {
	error
	outcome schemas.Outcome
}

func refuse(format string, args ...any) error {
	return verdict{fmt.Errorf(format, args...), schemas.Refused}
}

func reportOf(err error) schemas.Report {
	if err == nil {
		return schemas.Report{Outcome: schemas.Done}
	}
	report := schemas.Report{Outcome: schemas.Failed, Error: fmt.Sprintf("%.8000s", err)} // it must fit a NATS message
	if known, ok := errors.AsType[verdict](err); ok {
		report.Outcome = known.outcome
	} else if damage, ok := errors.AsType[store.DamagedError](err); ok {
		report.Outcome, report.Blob = schemas.Damaged, damage.Blob
	} else if _, ok := errors.AsType[schemas.InputError](err); ok {
		report.Outcome = schemas.BadInput
	}
	return report
}

// attempt returns a task's result, computing and committing it unless some worker has already.
func (w *Worker) attempt(ctx context.Context, job *Job, message schemas.Message, deliveries int) (schemas.Task, json.RawMessage, error) {
	out, task, err := w.find(ctx, message)
	if err != nil {
		return task, nil, err
	}
	stage, err := w.stageFor(task)
	if err != nil {
		return task, nil, err
	}
	job.Store, job.Digest = out, task.Digest()
	if result, err := Committed(ctx, out, job.Digest); result != nil || err != nil {
		return task, result, err
	}
	if deliveries > maxDeliveries {
		return task, nil, verdict{fmt.Errorf("%d workers died or went silent while running it; look in their logs, and at their memory limit", deliveries-1), schemas.Fatal}
	}
	result, err := run(ctx, stage, job, task)
	if err == nil {
		result, err = commit(ctx, job, schemas.Commit{Task: task, Result: result, RowForRow: stage.Info().RowForRow})
	}
	return task, result, err
}

func (w *Worker) stageFor(task schemas.Task) (AnyStage, error) {
	i := slices.IndexFunc(w.Stages, func(stage AnyStage) bool { return stage.Info().Name == task.Stage })
	if i < 0 {
		return nil, refuse("this worker has no stage %q; run one version everywhere", task.Stage)
	}
	switch own := w.Stages[i].Info(); {
	case own.Version != task.Version:
		return nil, refuse("the task needs version %d of %s and this worker has %d; run one version everywhere", task.Version, task.Stage, own.Version)
	case own.Models != task.Models:
		return nil, refuse("the task needs model %.19s for %s and this worker has %.19s; run one version everywhere", task.Models, task.Stage, own.Models)
	}
	return w.Stages[i], nil
}

func run(ctx context.Context, stage AnyStage, job *Job, task schemas.Task) (result json.RawMessage, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = verdict{fmt.Errorf("panic: %v\n%s", panicked, debug.Stack()), schemas.Fatal}
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, queue.LongestHold)
	defer cancel()
	return stage.run(ctx, job, task.Args)
}

// commit writes a task's record. If another attempt got there first, that one's result stands.
func commit(ctx context.Context, job *Job, record schemas.Commit) (json.RawMessage, error) {
	data, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	switch err := job.Store.Create(ctx, job.Digest.Key(), data); {
	case errors.Is(err, fs.ErrExist):
		first, err := Committed(ctx, job.Store, job.Digest)
		if first == nil && err == nil {
			err = errors.New("another attempt's commit record was damaged")
		}
		return first, err
	case err != nil:
		return nil, err
	case job.checkpointed:
		_ = job.Store.Delete(ctx, job.checkpointKey()) // gc removes what this cannot
	}
	return record.Result, nil
}

// Committed returns a task's result, or nil if it is not done. A damaged record is deleted, so
// that the task is done again.
func Committed(ctx context.Context, s store.Store, task schemas.Digest) (json.RawMessage, error) {
	data, err := s.Get(ctx, task.Key())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var record schemas.Commit
	if json.Unmarshal(data, &record) != nil || record.Digest() != task || record.Result == nil {
		return nil, s.Delete(ctx, task.Key())
	}
	return record.Result, nil
}
