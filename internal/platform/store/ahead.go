package store

import (
	"cmp"
	"context"
)

// readsAhead hides most of an object store's delay, and keeps few objects in memory.
const readsAhead = 3

// ReadAhead calls use with what each source loads, in their order, while the next few are loading.
func ReadAhead[Source, T any](ctx context.Context, sources []Source, load func(context.Context, Source) (T, error), use func(Source, T)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type result struct {
		loaded   T
		err      error
		panicked any
	}
	var started []chan result
	for i, source := range sources {
		for len(started) < min(i+1+readsAhead, len(sources)) {
			next, done := sources[len(started)], make(chan result, 1)
			started = append(started, done)
			go func() {
				var r result
				defer func() {
					r.panicked = recover()
					done <- r
				}()
				r.loaded, r.err = load(ctx, next)
			}()
		}
		r := <-started[i]
		if r.panicked != nil {
			panic(r.panicked) // here a worker can catch it, and fail only the task
		}
		if err := cmp.Or(r.err, ctx.Err()); err != nil {
			return err
		}
		use(source, r.loaded)
	}
	return nil
}
