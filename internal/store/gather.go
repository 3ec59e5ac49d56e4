package store

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// readsAtOnce hides most of an object store's delay, and keeps few objects in memory.
const readsAtOnce = 4

// Gather loads several sources at once, and calls use with each result: one at a time, in no set order.
func Gather[Source, T any](ctx context.Context, sources []Source, load func(context.Context, Source) (T, error), use func(Source, T)) error {
	var turn sync.Mutex
	loads, loading := errgroup.WithContext(ctx)
	loads.SetLimit(readsAtOnce)
	for _, source := range sources {
		loads.Go(func() error {
			if loading.Err() != nil {
				return loading.Err()
			}
			loaded, err := load(loading, source)
			if err == nil {
				turn.Lock()
				defer turn.Unlock()
				use(source, loaded)
			}
			return err
		})
	}
	return loads.Wait()
}
