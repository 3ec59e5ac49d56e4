package workers

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/cache"
	"aspectmill/internal/neural/hub"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

// Job is what a running task may use.
type Job struct {
	Store  store.Store // the run's output
	Digest schemas.Digest

	device       onnx.Device
	ranOn        atomic.Pointer[onnx.Runtime] // once the task has asked for it
	cache        *sync.Map                    // of *cached, by name
	checkpointed bool
}

// Runtime returns ONNX Runtime on the worker's device.
func (j *Job) Runtime(ctx context.Context) (*onnx.Runtime, error) {
	runtime, err := onnx.Open(ctx, j.device)
	j.ranOn.Store(runtime)
	return runtime, err
}

// deviceKind returns "cpu", "cuda" or "rehearsal", or "" if the task ran no graph.
func (j *Job) deviceKind() (kind string) {
	if runtime := j.ranOn.Load(); runtime != nil {
		kind, _, _ = strings.Cut(string(runtime.Device()), ":")
	}
	return kind
}

// ModelDir returns a folder with a model's files, as downloaded if this machine has it, or else
// copied from the store on first use.
func (j *Job) ModelDir(ctx context.Context, model schemas.Model) (string, error) {
	var checksums []string
	files := hub.FilesOf(func(file string) bool { return model[file] != "" })
	for _, file := range files {
		checksums = append(checksums, path.Base(model[file].Key()))
	}
	if dir, found := hub.Downloaded(checksums); found {
		return dir, nil
	}
	name := fmt.Sprintf("models/stored-%.16x", sha256.Sum256(fmt.Append(nil, model)))
	return cache.EnsureAnywhere(ctx, name, func(dir string) error {
		for _, file := range files {
			data, err := store.GetBlob(ctx, j.Store, model[file])
			if err == nil {
				err = cache.Save(filepath.Join(dir, file), bytes.NewReader(data))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// OpenBERT loads a pretrained model from the store, in int8.
func (j *Job) OpenBERT(ctx context.Context, model schemas.Model) (*bert.Encoder, error) {
	runtime, err := j.Runtime(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := j.ModelDir(ctx, model)
	if err != nil {
		return nil, err
	}
	return bert.NewEncoder(ctx, runtime, bert.Options{Name: dir, Int8: true})
}

// SaveCheckpoint stores a long task's progress until the task is done.
func (j *Job) SaveCheckpoint(ctx context.Context, progress []byte) error {
	j.checkpointed = true
	return j.Store.Put(ctx, j.checkpointKey(), progress)
}

// Checkpoint returns what an earlier attempt at the task saved, or nil.
func (j *Job) Checkpoint(ctx context.Context) ([]byte, error) {
	progress, err := j.Store.Get(ctx, j.checkpointKey())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	j.checkpointed = true
	return progress, err
}

func (j *Job) checkpointKey() string { return j.Digest.Key() + ".checkpoint" }

type cached struct {
	sync.Mutex
	key   any
	value any
}

// Cached shares something costly to load, such as a model, among a worker's tasks. It holds one
// value for each name, and loads another when the key differs. Tasks must not change the value.
func Cached[K comparable, V any](job *Job, name string, key K, load func() (V, error)) (V, error) {
	stored, _ := job.cache.LoadOrStore(name, &cached{})
	entry := stored.(*cached)
	entry.Lock()
	defer entry.Unlock()
	if entry.key != any(key) {
		value, err := load()
		if err != nil {
			return value, err
		}
		entry.key, entry.value = key, value
	}
	return entry.value.(V), nil
}

// Uncache lets a value go once the tasks that hold it have ended.
func Uncache(job *Job, name string) { job.cache.Delete(name) }

// Shared is Cached for a stored value.
func Shared[T any](ctx context.Context, job *Job, name string, value schemas.Value[T]) (T, error) {
	return Cached(job, name, value, func() (T, error) { return store.LoadValue(ctx, job.Store, value) })
}
