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
func (r *Run) Pretrained(ctx context.Context, name string) (schemas.Model, error) {
	fetched, err := hub.Fetch(ctx, name)
	if err != nil {
		return nil, err
	}
	model := schemas.Model{}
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
	stored, err := r.Store.Open(ctx, blob.Key())
	if errors.Is(err, fs.ErrNotExist) {
		return blob, r.Store.Put(ctx, blob.Key(), data)
	} else if err != nil {
		return "", err
	}
	return blob, stored.Close()
}
