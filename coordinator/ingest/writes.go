package ingest

import (
	"context"

	"golang.org/x/sync/errgroup"

	"aspectmill/internal/platform/store"
)

// writes stores blobs while reading goes on.
type writes struct {
	store  store.Store
	group  errgroup.Group
	ctx    context.Context // the first failure ends it
	cancel context.CancelCauseFunc
}

func newWrites(ctx context.Context, s store.Store) *writes {
	w := &writes{store: s}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	w.group.SetLimit(4)
	return w
}

func (w *writes) start(write func(context.Context) error) {
	w.group.Go(func() error {
		err := write(w.ctx)
		if err != nil {
			w.cancel(err)
		}
		return err
	})
}

// failure says why there is no point in going on, or is nil.
func (w *writes) failure() error { return context.Cause(w.ctx) }

func (w *writes) wait() error {
	_ = w.group.Wait() // the first error is the cause
	return w.failure()
}

func (w *writes) abandon() {
	w.cancel(nil)
	_ = w.wait() // nothing will name what they wrote
}
