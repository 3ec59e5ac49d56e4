package coordinator

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"aspectmill/internal/neural/hub"
	"aspectmill/schemas"
)

// lifetime says how long a fitted model serves, short of --retrain or a change in its settings.
type lifetime int

const (
	untilRetrain lifetime = iota
	untilGrown            // by a quarter
)

// keep returns the model that an earlier run fitted under the same name and settings, if it is
// still in its lifetime, and otherwise calls fit. A kept model must hold no review's text, since
// it outlives the reviews that it was fitted on.
func keep[Model any](r *run, name string, settings any, life lifetime, fit func() (Model, error)) (model Model, err error) {
	encoded, err := json.Marshal(settings)
	if err != nil {
		return model, err
	}
	digest, reviews := fmt.Sprintf("%x", sha256.Sum256(encoded)), r.corpus.Counts.Reviews
	kept, ok := r.previous.Kept[name]
	grown := life == untilGrown && 4*reviews >= 5*kept.Reviews
	if ok && kept.Settings == digest && !r.Retrain && !grown {
		err = json.Unmarshal(kept.Model, &model)
		return model, err
	}

	if model, err = fit(); err != nil {
		return model, err
	}
	if encoded, err = json.Marshal(model); err != nil {
		return model, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept[name] = schemas.KeptModel{Settings: digest, Reviews: reviews, Model: encoded}
	return model, nil
}

// pretrained fetches a BERT, by its name on the hub or its folder, and puts it in the store for the workers.
func (r *run) pretrained(ctx context.Context, name string) (schemas.Model, error) {
	fetched, err := hub.Fetch(ctx, name)
	if err != nil {
		return nil, err
	}
	model := schemas.Model{}
	for _, file := range hub.Files {
		if model[file], err = r.upload(ctx, filepath.Join(fetched.Dir, file)); err != nil {
			return nil, err
		}
	}
	return model, nil
}

// upload puts a file of this machine in the store, unless it is there already.
func (r *run) upload(ctx context.Context, path string) (schemas.Blob, error) {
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
