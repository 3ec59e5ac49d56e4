package plan

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"aspectmill/internal/neural/hub"
	"aspectmill/schemas"
)

// Pretrained fetches a BERT, by its name on the hub or its folder, and puts it in the store for the workers.
// A pinned one that the store has already is neither fetched nor read.
func (r *Run) Pretrained(ctx context.Context, name string) (schemas.Model, error) {
	model, pinned := schemas.Model{}, hub.Pinned(name)
	for file, checksum := range pinned {
		if has, err := r.has(ctx, schemas.BlobWith(checksum)); err != nil {
			return nil, err
		} else if has {
			model[file] = schemas.BlobWith(checksum)
		}
	}
	if len(model) == len(hub.Files{}) {
		return model, nil
	}
	fetched, err := hub.Fetch(ctx, name)
	if err != nil {
		return nil, err
	}
	for _, file := range fetched.Files {
		if model[file], err = r.upload(ctx, filepath.Join(fetched.Dir, file)); err != nil {
			return nil, err
		}
	}
	return model, nil
}

// upload puts a file of this machine in the store, unless it is there already.
func (r *Run) upload(ctx context.Context, path string) (schemas.Blob, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", schemas.InputError{Err: err}
	}
	blob := schemas.BlobOf(data)
	if has, err := r.has(ctx, blob); has || err != nil {
		return blob, err
	}
	return blob, r.Store.Put(ctx, blob.Key(), data)
}

func (r *Run) has(ctx context.Context, blob schemas.Blob) (bool, error) {
	stored, err := r.Store.Open(ctx, blob.Key())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, stored.Close()
}
