package coordinator

import (
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"aspectmill/workers/dispatch"
)

// graph runs steps as goroutines. The first error stops them all.
type graph struct {
	ctx     context.Context
	group   *errgroup.Group
	stalled atomic.Bool // a dry run has reached work that is not done
}

func newGraph(ctx context.Context) *graph {
	group, ctx := errgroup.WithContext(ctx)
	return &graph{ctx: ctx, group: group}
}

// wait returns when every step has ended or can never start.
func (g *graph) wait() error {
	if err := g.group.Wait(); err != nil || !g.stalled.Load() {
		return err
	}
	return dispatch.ErrNotDone
}

// result is what a step will return.
type result[T any] struct {
	ended chan struct{}
	ok    bool
	value T
}

// succeeded waits for the step.
func (r *result[T]) succeeded() bool {
	<-r.ended
	return r.ok
}

// start runs a step once those that it needs have succeeded.
func start[T any](g *graph, step func(context.Context) (T, error), needs ...func() bool) *result[T] {
	r := &result[T]{ended: make(chan struct{})}
	g.group.Go(func() (err error) {
		defer close(r.ended)
		for _, succeeded := range needs {
			if !succeeded() {
				return nil
			}
		}
		r.value, err = step(g.ctx)
		if r.ok = err == nil; errors.Is(err, dispatch.ErrNotDone) { // the other branches of a dry run go on
			g.stalled.Store(true)
			return nil
		}
		return err
	})
	return r
}

func after[A, T any](g *graph, step func(context.Context, A) (T, error), a *result[A]) *result[T] {
	return start(g, func(ctx context.Context) (T, error) { return step(ctx, a.value) }, a.succeeded)
}

func after2[A, B, T any](g *graph, step func(context.Context, A, B) (T, error), a *result[A], b *result[B]) *result[T] {
	return start(g, func(ctx context.Context) (T, error) { return step(ctx, a.value, b.value) }, a.succeeded, b.succeeded)
}

func after3[A, B, C, T any](g *graph, step func(context.Context, A, B, C) (T, error), a *result[A], b *result[B], c *result[C]) *result[T] {
	return start(g, func(ctx context.Context) (T, error) { return step(ctx, a.value, b.value, c.value) }, a.succeeded, b.succeeded, c.succeeded)
}

func after4[A, B, C, D, T any](g *graph, step func(context.Context, A, B, C, D) (T, error), a *result[A], b *result[B], c *result[C], d *result[D]) *result[T] {
	call := func(ctx context.Context) (T, error) { return step(ctx, a.value, b.value, c.value, d.value) }
	return start(g, call, a.succeeded, b.succeeded, c.succeeded, d.succeeded)
}
