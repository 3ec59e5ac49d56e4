package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"aspectmill/schemas"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// folder is a store in a directory, which workers on other hosts may have mounted at the same path.
type folder struct{ root string }

func openFolder(path string) (Store, error) {
	root, err := realPath(path)
	return folder{root}, err
}

// realPath resolves the links in a path whose last parts may not exist yet.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = realPath(filepath.Dir(path))
		resolved = filepath.Join(resolved, filepath.Base(path))
	}
	return resolved, err
}

func (f folder) URL() string { return f.root }

// path cannot lead out of the root, whatever the key.
func (f folder) path(key string) string { return filepath.Join(f.root, filepath.Clean("/"+key)) }

func (f folder) Get(_ context.Context, key string) ([]byte, error) { return os.ReadFile(f.path(key)) }

func (f folder) Open(_ context.Context, key string) (io.ReadCloser, error) {
	return os.Open(f.path(key))
}

func (f folder) Put(_ context.Context, key string, data []byte) error {
	return f.write(key, data, os.Rename)
}

func (f folder) Create(_ context.Context, key string, data []byte) error {
	return f.write(key, data, os.Link) // which, unlike Rename, replaces nothing
}

func (f folder) write(key string, data []byte, name func(from, to string) error) error {
	if err := makeFolder(f.path(schemas.Scratch)); err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(f.path(key), renameio.WithTempDir(f.path(schemas.Scratch)), renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }() // gc removes what this cannot
	if _, err := pending.Write(data); err != nil {
		return err
	}
	if err := pending.Sync(); err != nil {
		return err
	}
	return f.place(key, func() error { return name(pending.Name(), f.path(key)) })
}

// place runs an operation that gives key its name, and makes the name durable.
func (f folder) place(key string, name func() error) (err error) {
	parent := filepath.Dir(f.path(key))
	for range 10 { // a Delete nearby may remove the folder while it is empty
		if err = makeFolder(parent); err == nil {
			err = name()
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err != nil {
		return err
	}
	return syncFolder(parent)
}

// makeFolder is a durable os.MkdirAll.
func makeFolder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func syncFolder(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func (f folder) Copy(_ context.Context, from, to string) error {
	return f.place(to, func() error { return os.Link(f.path(from), f.path(to)) })
}

func (f folder) Delete(_ context.Context, key string) error {
	if err := os.Remove(f.path(key)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(f.path(key)); dir != f.root && dir != f.path(schemas.Scratch) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir) // Remove fails on the first folder that is not empty
	}
	return nil
}

func (f folder) List(_ context.Context, under string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		err := filepath.WalkDir(f.path(under), func(path string, entry fs.DirEntry, err error) error {
			var info fs.FileInfo
			if err == nil {
				info, err = entry.Info()
			}
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return nil
			case err != nil || entry.IsDir():
				return err
			}
			key, err := filepath.Rel(f.root, path)
			if err == nil && !yield(Object{Key: key, Size: info.Size()}, nil) {
				return filepath.SkipAll
			}
			return err
		})
		if err != nil {
			yield(Object{}, err)
		}
	}
}

// Lock uses flock, which the kernel releases when its holder dies.
func (f folder) Lock(ctx context.Context) (context.Context, func(), error) {
	if err := makeFolder(f.root); err != nil {
		return nil, nil, err
	}
	lock := flock.New(f.path("lock"), flock.SetPermissions(0o666))
	if locked, err := lock.TryLock(); err != nil {
		return nil, nil, fmt.Errorf("lock %s: %w", f.root, err)
	} else if !locked {
		return nil, nil, ErrLocked
	}
	return ctx, func() { _ = lock.Unlock() }, nil
}
