package store_test

import (
	"context"
	"io/fs"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/store"
)

func TestReadAheadKeepsOrderAndStopsAtAnError(t *testing.T) {
	var second sync.WaitGroup
	second.Add(1)
	load := func(_ context.Context, n int) (int, error) {
		switch n {
		case 0:
			second.Wait() // so the first ends last, and only if loads overlap
		case 1:
			second.Done()
		case 6:
			return 0, fs.ErrNotExist
		}
		return n * n, nil
	}
	var got []int
	err := store.ReadAhead(t.Context(), []int{0, 1, 2, 3, 4, 5, 6, 7}, load, func(_, square int) { got = append(got, square) })
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.Equal(t, []int{0, 1, 4, 9, 16, 25}, got)
}

func TestReadAheadHeedsItsContextAndPanicsInItsCaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	load := func(_ context.Context, n int) (int, error) { return 6 / n, nil }
	used := 0
	require.ErrorIs(t, store.ReadAhead(ctx, []int{1, 2, 3}, load, func(int, int) { used++; cancel() }), context.Canceled)
	require.Equal(t, 1, used)
	require.Panics(t, func() { _ = store.ReadAhead(t.Context(), []int{0}, load, func(int, int) {}) })
}
