package workers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

// plansKept is above the number of stages whose tasks lie mixed in a queue.
const plansKept = 16

// SavePlan stores the tasks that messages will point at. Each has a line, so that a worker decodes
// only those that it takes.
func SavePlan(ctx context.Context, s store.Store, tasks []schemas.Task) (schemas.Blob, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, task := range tasks {
		if err := encoder.Encode(task); err != nil {
			return "", err
		}
	}
	return store.PutBlob(ctx, s, lines.Bytes())
}

type planName struct {
	out  string
	blob schemas.Blob
}

type plan struct {
	out   store.Store
	tasks [][]byte
}

// find returns the task that a message points at, and the output that it belongs to.
func (w *Worker) find(ctx context.Context, message schemas.Message) (_ store.Store, task schemas.Task, err error) {
	if message.Format != schemas.Format {
		return nil, task, refuse("the task has format %d and this worker reads %d; run one version everywhere", message.Format, schemas.Format)
	}
	name := planName{message.Store, message.Plan}
	w.plans.ContainsOrAdd(name, sync.OnceValues(func() (*plan, error) { return w.loadPlan(ctx, name) }))
	load, kept := w.plans.Get(name)
	if !kept {
		return w.find(ctx, message)
	}
	p, err := load()
	if err != nil {
		w.plans.Remove(name)
		return nil, task, err
	}
	if message.Index < 0 || message.Index >= len(p.tasks) {
		return nil, task, refuse("the plan has no task %d", message.Index)
	}
	err = json.Unmarshal(p.tasks[message.Index], &task)
	return p.out, task, err
}

func (w *Worker) loadPlan(ctx context.Context, name planName) (*plan, error) {
	out, err := w.output(name.out)
	if err != nil {
		return nil, err
	}
	lines, err := store.GetBlob(ctx, out, name.blob)
	if _, damaged := errors.AsType[store.DamagedError](err); damaged {
		if _, err := out.Get(ctx, schemas.MarkerKey); errors.Is(err, fs.ErrNotExist) {
			return nil, refuse("this worker sees nothing at %s; give it the coordinator's mount or S3 endpoint", name.out)
		}
	}
	return &plan{out, slices.Collect(bytes.Lines(lines))}, err
}

// output opens a run's output, if it is this worker's to touch.
func (w *Worker) output(location string) (store.Store, error) {
	if location == w.Store.URL() {
		return w.Store, nil
	}
	if store.IsS3(location) == store.IsS3(w.Store.URL()) {
		if out, err := store.Open(location); err == nil && store.Contains(w.Store, out) {
			return out, nil
		}
	}
	return nil, refuse("the output %s is not under this worker's --store %s", location, w.Store.URL())
}
