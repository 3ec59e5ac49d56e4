package store_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
)

// contract is what every store promises. Each test is given an empty one.
var contract = map[string]func(*testing.T, store.Store){
	"a missing key is ErrNotExist":       missingKeys,
	"put replaces and delete removes":    putAndDelete,
	"one of many creators wins":          oneCreatorWins,
	"a copy outlives its source":         copyOutlivesSource,
	"a folder of 1001 objects is listed": listsEverything,
	"a listing keeps to its folder":      listsOneFolder,
	"a large object is read anywhere":    readsLargeObjects,
	"any name is a key":                  oddNames,
	"latest moves":                       latestMoves,
	"the lock has one holder":            lockHasOneHolder,
	"damage to a blob is noticed":        noticesDamage,
	"the probe leaves nothing":           probeLeavesNothing,
}

func TestContract(t *testing.T) {
	for kind, root := range map[string]func(*testing.T) string{
		"folder":   (*testing.T).TempDir,
		"gofakes3": storetest.S3,
		"MinIO":    realMinIO,
	} {
		t.Run(kind, func(t *testing.T) {
			root := root(t)
			t.Setenv(store.LeaseVariable, "5s")
			for name, test := range contract {
				t.Run(name, func(t *testing.T) { test(t, open(t, root+"/"+name)) })
			}
		})
	}
}

func realMinIO(t *testing.T) string {
	storetest.Setenv(t, storetest.Environment(storetest.StartMinIO(t, t.TempDir()).URL))
	return storetest.Bucket
}

func open(t *testing.T, location string) store.Store {
	t.Helper()
	s, err := store.Open(location)
	require.NoError(t, err)
	return s
}

func put(t *testing.T, s store.Store, key, text string) {
	t.Helper()
	require.NoError(t, s.Put(t.Context(), key, []byte(text)))
}

func get(t *testing.T, s store.Store, key string) string {
	t.Helper()
	data, err := s.Get(t.Context(), key)
	require.NoError(t, err)
	return string(data)
}

func keys(t *testing.T, s store.Store, folder string) (keys []string) {
	t.Helper()
	for object, err := range s.List(t.Context(), folder) {
		require.NoError(t, err)
		keys = append(keys, object.Key)
	}
	return keys
}

// fill puts n objects under many/, and returns their keys.
func fill(t *testing.T, s store.Store, n int) (keys []string) {
	t.Helper()
	var puts errgroup.Group
	puts.SetLimit(16)
	for i := range n {
		key := fmt.Sprintf("many/%04d", i)
		keys = append(keys, key)
		puts.Go(func() error { return s.Put(t.Context(), key, []byte("x")) })
	}
	require.NoError(t, puts.Wait())
	return keys
}

func missingKeys(t *testing.T, s store.Store) {
	_, err := s.Get(t.Context(), "a/b")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = s.Open(t.Context(), "a/b")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = s.Latest(t.Context())
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorIs(t, s.Copy(t.Context(), "a/b", "c"), fs.ErrNotExist)
	assert.NoError(t, s.Delete(t.Context(), "a/b"))
	assert.Empty(t, keys(t, s, ""))
}

func putAndDelete(t *testing.T, s store.Store) {
	put(t, s, "a/b", "first")
	put(t, s, "a/b", "")
	assert.Empty(t, get(t, s, "a/b"))
	require.NoError(t, s.Delete(t.Context(), "a/b"))
	assert.Empty(t, keys(t, s, ""))
}

func oneCreatorWins(t *testing.T, s store.Store) {
	var winners, winner atomic.Int32
	var creators errgroup.Group
	for i := range int32(8) {
		creators.Go(func() error {
			if err := s.Create(t.Context(), "commit", fmt.Append(nil, i)); err != nil {
				assert.ErrorIs(t, err, fs.ErrExist)
			} else {
				winners.Add(1)
				winner.Store(i)
			}
			return nil
		})
	}
	require.NoError(t, creators.Wait())
	assert.EqualValues(t, 1, winners.Load())
	assert.Equal(t, fmt.Sprint(winner.Load()), get(t, s, "commit"))
}

func copyOutlivesSource(t *testing.T, s store.Store) {
	put(t, s, "from", "rows")
	require.NoError(t, s.Copy(t.Context(), "from", "runs/1/to"))
	put(t, s, "from", "other rows")
	require.NoError(t, s.Delete(t.Context(), "from"))
	assert.Equal(t, "rows", get(t, s, "runs/1/to"))
}

func listsEverything(t *testing.T, s store.Store) {
	assert.Equal(t, fill(t, s, 1001), keys(t, s, "many/"))

	// A listing that is cut short must say so, or gc would take the rest for absent.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	listed := 0
	for _, err := range s.List(ctx, "many/") {
		if cancel(); err != nil {
			assert.ErrorIs(t, err, context.Canceled)
			return
		}
		listed++
	}
	assert.Equal(t, 1001, listed)
}

func listsOneFolder(t *testing.T, s store.Store) {
	for _, key := range []string{"a/1", "a/b/2", "ab/3"} {
		put(t, s, key, "four")
	}
	put(t, open(t, s.URL()+"-beside"), "a/4", "")
	assert.Equal(t, []string{"a/1", "a/b/2"}, keys(t, s, "a/"))
	assert.Equal(t, []string{"ab/3"}, keys(t, s, "ab/3"))
	assert.Len(t, keys(t, s, ""), 3)
	for object := range s.List(t.Context(), "a/") {
		assert.EqualValues(t, 4, object.Size)
		break
	}
}

// large returns more bytes than minio-go would send in one part.
func large() []byte {
	data := make([]byte, 17<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func readsLargeObjects(t *testing.T, s store.Store) {
	data := large()
	require.NoError(t, s.Create(t.Context(), "large", data))
	assert.ErrorIs(t, s.Create(t.Context(), "large", data), fs.ErrExist)
	file, err := s.Open(t.Context(), "large")
	require.NoError(t, err)
	defer file.Close()

	whole, err := io.ReadAll(file)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(data, whole))
}

func oddNames(t *testing.T, s store.Store) {
	const key = "day=2026-01-01/été + 100%?.csv"
	put(t, s, key, "text")
	assert.Equal(t, []string{key}, keys(t, s, ""))
	assert.Equal(t, "text", get(t, s, key))
}

func latestMoves(t *testing.T, s store.Store) {
	put(t, s, "latest/pairs/part.parquet", "left by a copy that followed the link")
	put(t, s, "latest-notes.txt", "the user's")
	put(t, s, "runs/1/pairs/part.parquet", "")
	put(t, s, "runs/notes.txt", "")
	for _, folder := range []string{"runs/1/", "runs/2/"} {
		require.NoError(t, s.SetLatest(t.Context(), folder))
		latest, err := s.Latest(t.Context())
		require.NoError(t, err)
		assert.Equal(t, folder, latest)
	}
	assert.NotContains(t, keys(t, s, ""), "latest/pairs/part.parquet")
	assert.Equal(t, "the user's", get(t, s, "latest-notes.txt"))
	names, err := s.Names(t.Context(), "runs/")
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"1", "notes.txt"}, names)
}

func lockHasOneHolder(t *testing.T, s store.Store) {
	held, unlock, err := s.Lock(t.Context())
	require.NoError(t, err)
	second := open(t, s.URL())
	_, _, err = second.Lock(t.Context())
	assert.ErrorIs(t, err, store.ErrLocked)
	assert.NoError(t, held.Err())

	unlock()
	_, unlock, err = second.Lock(t.Context())
	require.NoError(t, err)
	unlock()
}

func noticesDamage(t *testing.T, s store.Store) {
	blob, err := store.PutBlob(t.Context(), s, []byte("rows"))
	require.NoError(t, err)
	data, err := store.GetBlob(t.Context(), s, blob)
	require.NoError(t, err)
	assert.Equal(t, "rows", string(data))

	put(t, s, blob.Key(), "rowz")
	_, err = store.GetBlob(t.Context(), s, blob)
	assert.Equal(t, store.DamagedError{Blob: blob}, err)
	require.NoError(t, s.Delete(t.Context(), blob.Key()))
	_, err = store.GetBlob(t.Context(), s, blob)
	assert.Equal(t, store.DamagedError{Blob: blob}, err)
}

func probeLeavesNothing(t *testing.T, s store.Store) {
	require.NoError(t, store.Probe(t.Context(), s))
	assert.Empty(t, keys(t, s, ""))
}

func TestFolderWritesSurviveDeletesNearby(t *testing.T) {
	s := open(t, t.TempDir())
	var writers errgroup.Group
	for i := range 4 {
		writers.Go(func() (err error) {
			key := fmt.Sprint("tasks/ab/", i)
			for n := 0; n < 100 && err == nil; n++ {
				if err = s.Put(t.Context(), key, nil); err == nil {
					err = s.Delete(t.Context(), key)
				}
			}
			return err
		})
	}
	require.NoError(t, writers.Wait())
}

func TestFolderKeysStayInside(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir+"/out")
	put(t, s, "../outside", "")
	assert.NoFileExists(t, dir+"/outside")
	_, err := store.GetBlob(t.Context(), s, "../outside")
	assert.ErrorContains(t, err, "not the name of a blob")
}

func TestContains(t *testing.T) {
	bucket, dir := storetest.S3(t), t.TempDir()
	require.NoError(t, os.Mkdir(dir+"/lake", 0o777))
	require.NoError(t, os.Symlink(t.TempDir(), filepath.Join(dir, "lake", "link")))
	for _, root := range []string{bucket, dir} {
		for inner, want := range map[string]bool{"/lake": true, "/lake/a/": true, "/lakeside": false, "/lake/../a": false, "": false} {
			assert.Equal(t, want, store.Contains(open(t, root+"/lake"), open(t, root+inner)), root+inner)
		}
	}
	assert.False(t, store.Contains(open(t, dir+"/lake"), open(t, dir+"/lake/link/out")))
}
