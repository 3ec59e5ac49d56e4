package store

import "context"

// readsAhead hides most of an object store's delay, and keeps few objects in memory.
const readsAhead = 3

// ReadAhead calls use with what each source loads, in their order, while the next few are loading.
func ReadAhead[Source, T any](ctx context.Context, sources []Source, load func(context.Context, Source) (T, error), use func(Source, T)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type result struct {
		loaded T
		err    error
	}
	var started []chan result
	for i, source := range sources {
		for len(started) < min(i+1+readsAhead, len(sources)) {
			next, done := sources[len(started)], make(chan result, 1)
			started = append(started, done)
			go func() {
				loaded, err := load(ctx, next)
				done <- result{loaded, err}
			}()
		}
		r := <-started[i]
		if r.err != nil {
			return r.err
		}
		use(source, r.loaded)
	}
	return ctx.Err()
}
