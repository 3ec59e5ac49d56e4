package cache_test

import (
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"aspectmill/internal/neural/cache"
)

func TestAFolderIsFilledOnceAndNeverHalfWay(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	broken := errors.New("the line went dead")
	_, err := cache.Ensure(t.Context(), "a/b", func(dir string) error {
		return errors.Join(cache.Save(filepath.Join(dir, "file"), strings.NewReader("a")), broken)
	})
	require.ErrorIs(t, err, broken)

	var fills atomic.Int32
	var group errgroup.Group
	for range 8 {
		group.Go(func() error {
			dir, err := cache.Ensure(t.Context(), "a/b", func(dir string) error {
				fills.Add(1)
				return cache.Save(filepath.Join(dir, "file"), strings.NewReader("abc"))
			})
			const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
			return errors.Join(err, cache.Verify(filepath.Join(dir, "file"), abc))
		})
	}
	require.NoError(t, group.Wait())
	require.EqualValues(t, 1, fills.Load())
}

func TestAnUnwritableCacheGivesWayToTheTemporaryFolder(t *testing.T) {
	file, temporary := filepath.Join(t.TempDir(), "file"), t.TempDir()
	require.NoError(t, cache.Save(file, strings.NewReader(""))) // unlike a folder's mode, this stops root too
	t.Setenv("XDG_CACHE_HOME", file)
	t.Setenv("TMPDIR", temporary)
	fill := func(dir string) error { return cache.Save(filepath.Join(dir, "file"), strings.NewReader("abc")) }
	_, err := cache.Ensure(t.Context(), "a/b", fill)
	require.ErrorContains(t, err, "XDG_CACHE_HOME")
	dir, err := cache.EnsureAnywhere(t.Context(), "a/b", fill)
	require.NoError(t, err)
	require.True(t, strings.HasPrefix(dir, temporary))
	require.FileExists(t, filepath.Join(dir, "file"))
}
