package coordinator

import (
	"context"
	"time"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

const showEvery = 200 * time.Millisecond

// watch shows the run's progress to its caller, and through the store to `status`, until stop.
// The record of a failed run stays until the next run.
func (r *run) watch(ctx context.Context) (stop func(failure error)) {
	progress := func() schemas.Progress {
		progress := r.Progress()
		progress.Run = r.manifest.Run
		return progress
	}
	watching, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		var saved time.Time
		for tick := time.Tick(showEvery); watching.Err() == nil; {
			r.Watch(progress())
			if time.Since(saved) >= schemas.ProgressEvery {
				_ = store.PutJSON(watching, r.Store, schemas.ProgressKey, progress()) // only status depends on it
				saved = time.Now()
			}
			select {
			case <-tick:
			case <-watching.Done():
			}
		}
	}()
	return func(failure error) {
		cancel()
		<-ended
		brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		if last := progress(); failure != nil {
			last.Error = failure.Error()
			_ = store.PutJSON(brief, r.Store, schemas.ProgressKey, last)
		} else {
			_ = r.Store.Delete(brief, schemas.ProgressKey)
		}
	}
}
