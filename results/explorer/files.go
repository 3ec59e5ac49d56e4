package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"aspectmill/internal/platform/columnar"
	"aspectmill/internal/platform/store"
	"aspectmill/results"
	"aspectmill/schemas"
)

// privateFolder holds one run's index, and its tables under plain names. Only its owner can read it.
type privateFolder struct {
	path string
	lock *flock.Flock
}

const folderPrefix, lockName = "aspectmill-serve-", "lock"

// newPrivateFolder also clears away those of servers that were killed, since they may hold reviews that have been erased.
func newPrivateFolder() (*privateFolder, error) {
	locks, _ := fs.Glob(os.DirFS(os.TempDir()), folderPrefix+"*/"+lockName) // the pattern is sound
	for _, name := range locks {
		left := privateFolder{filepath.Join(os.TempDir(), filepath.Dir(name)), flock.New(filepath.Join(os.TempDir(), name))}
		if free, _ := left.lock.TryLock(); free {
			_ = left.remove() // it may be another user's
		}
	}
	path, err := os.MkdirTemp("", folderPrefix)
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a folder with room for the index", err)
	}
	// The lock gets its name only once it is held.
	f := &privateFolder{path, flock.New(filepath.Join(path, "new"))}
	if err := cmp.Or(f.lock.Lock(), os.Rename(f.lock.Path(), filepath.Join(path, lockName))); err != nil {
		return nil, errors.Join(err, f.remove())
	}
	return f, nil
}

func (f *privateFolder) remove() error { return errors.Join(os.RemoveAll(f.path), f.lock.Close()) }

func (f *privateFolder) part(table string, n int) string {
	return filepath.Join(f.path, fmt.Sprintf("%s-%07d.parquet", table, n))
}

// bring puts a table's files in the folder: as links to a local store's, or as copies of a bucket's, which DuckDB could
// read only with an extension. A table that the run's version lacked is empty.
func (f *privateFolder) bring(ctx context.Context, run *results.Run, table schemas.AnyTable) (paths []string, err error) {
	parts := run.Tables[table.Name()].Parts
	if parts == 0 {
		empty, err := columnar.EmptyParquet(table.RowType())
		return []string{f.part(table.Name(), 0)}, cmp.Or(err, os.WriteFile(f.part(table.Name(), 0), empty, 0o600))
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for n := range parts {
		name, path := run.PartName(table.Name(), n), f.part(table.Name(), n)
		paths = append(paths, path)
		group.Go(func() error {
			if !store.IsS3(run.Store.URL()) {
				return os.Symlink(filepath.Join(run.Store.URL(), results.Folder(run.Run), name), path)
			}
			data, err := run.File(ctx, name)
			if err != nil {
				return err
			}
			return os.WriteFile(path, data, 0o600)
		})
	}
	return paths, group.Wait()
}

// readParquet returns SQL that reads some files. The column "aspectmill file" has each row's.
func readParquet(paths []string) string {
	quoted := make([]string, len(paths))
	for i, path := range paths {
		quoted[i] = quote(path, "'")
	}
	return "read_parquet([" + strings.Join(quoted, ", ") + "], hive_partitioning = false, filename = 'aspectmill file')"
}

// quote writes a string or, with double quotes, a name in SQL. What a request holds is never quoted, but bound.
func quote(s, mark string) string { return mark + strings.ReplaceAll(s, mark, mark+mark) + mark }
