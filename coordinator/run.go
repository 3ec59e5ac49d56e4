package coordinator

import (
	"context"
	"slices"
	"sync"
	"time"

	"aspectmill/coordinator/ingest"
	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/queue"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers/dispatch"
)

// run is one pass from input to published results.
type run struct {
	Config
	*dispatch.Dispatcher
	plan

	previous schemas.State  // of the last published run
	damaged  []schemas.Blob // not to be taken from it
	corpus   ingest.Result

	mu          sync.Mutex // guards what the steps, which run at once, gather below
	manifest    schemas.Manifest
	parts       []schemas.Part
	files       map[string]schemas.Blob
	kept        map[string]schemas.KeptModel
	aspectNames schemas.Value[aspe.Model]     // that the pairs table has
	totals      schemas.Value[schemas.Totals] // of the whole corpus
}

func newRun(config Config, out store.Store, tasks *queue.Queue, damaged []schemas.Blob) *run {
	now := time.Now().UTC()
	return &run{
		Config: config, Dispatcher: &dispatch.Dispatcher{Store: out, Queue: tasks, Log: config.Log}, damaged: damaged,
		files: map[string]schemas.Blob{}, kept: map[string]schemas.KeptModel{},
		manifest: schemas.Manifest{
			Format: schemas.Format, Run: now.Format(schemas.RunIDLayout), Version: Version(), Started: now,
			Skipped: map[string]string{},
		},
	}
}

func (r *run) do(ctx context.Context, files []ingest.File) (_ *Outcome, err error) {
	defer func() {
		if ctx.Err() != nil && err != nil {
			err = context.Cause(ctx)
		}
	}()
	stopWatching := r.watch(ctx)
	defer func() { stopWatching(err) }()
	if err := r.ingest(ctx, files); err != nil {
		return nil, err
	}
	if err := r.steps(ctx); err != nil {
		return nil, err
	}
	return r.publish(ctx)
}

func (r *run) ingest(ctx context.Context, files []ingest.File) error {
	started := time.Now()
	err := r.recall(ctx)
	if err != nil {
		return err
	}
	if r.corpus, err = ingest.Run(ctx, r.Store, r.Config.Log, r.previous.Catalog, files, r.Ingest); err != nil {
		return err
	}
	r.Spent("ingest", started)
	if err := r.corpus.DropModelsOfErased(ctx, r.Store, r.previous.Kept); err != nil {
		return err
	}
	if r.corpus.Replaced { // also the models of the steps that this run leaves out
		r.previous.Kept = nil
	}
	r.manifest.Erasing = !slices.Equal(r.previous.Catalog.Erased, r.corpus.Catalog.Erased)
	r.manifest.Rows, r.parts = r.corpus.Counts, r.corpus.Parts
	for _, source := range r.corpus.Catalog.Sources {
		r.manifest.Inputs = append(r.manifest.Inputs, schemas.Input{File: source.Name, Format: source.Format, Columns: source.Columns, Rows: source.Rows})
	}
	return nil
}

// addParts publishes parts of tables.
func (r *run) addParts(parts ...schemas.Part) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.parts = append(r.parts, parts...)
}

// addFile publishes a blob under a path in the run's folder.
func (r *run) addFile(name string, blob schemas.Blob) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files[name] = blob
}

// record changes the manifest.
func (r *run) record(change func(*schemas.Manifest)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.manifest)
}
