// Package results opens what runs have published. It takes no lock: a run's files never change.
package results

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

// Run is a published run.
type Run struct {
	schemas.Manifest
	Store store.Store
}

// ErrNoRun means that no run has finished in the store.
var ErrNoRun = errors.New("no finished run")

// Open returns the latest run in the output at a location.
func Open(ctx context.Context, location string) (*Run, error) {
	s, err := store.Open(location)
	if err != nil {
		return nil, schemas.InputError{Err: err}
	}
	return Latest(ctx, s)
}

// Latest returns the latest run in a store.
func Latest(ctx context.Context, s store.Store) (*Run, error) {
	ours, err := CheckFormat(ctx, s)
	if err != nil {
		return nil, err
	}
	var folder string
	if ours {
		folder, err = s.Latest(ctx)
	}
	if !ours || errors.Is(err, fs.ErrNotExist) {
		return nil, schemas.InputError{Err: fmt.Errorf("%s has %w; name the --out of an `aspectmill run`", s.URL(), ErrNoRun)}
	} else if err != nil {
		return nil, err
	}
	return open(ctx, s, folder)
}

func open(ctx context.Context, s store.Store, folder string) (*Run, error) {
	run := &Run{Store: s}
	return run, store.GetJSON(ctx, s, folder+schemas.ManifestKey, &run.Manifest)
}

// CheckFormat reports whether a store is aspectmill's, and refuses one from a later version.
func CheckFormat(ctx context.Context, s store.Store) (ours bool, err error) {
	var marker schemas.Marker
	switch err := store.GetJSON(ctx, s, schemas.MarkerKey, &marker); {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case marker.Format > schemas.Format:
		return true, schemas.InputError{Err: fmt.Errorf(
			"%s has format %d, from a newer aspectmill; this one reads up to %d, so upgrade it", s.URL(), marker.Format, schemas.Format)}
	}
	return true, nil
}

// Stamp marks a store as of this format. Its owner calls it before pointing at a new state, which an older aspectmill must not read.
func Stamp(ctx context.Context, s store.Store) error {
	return store.PutJSON(ctx, s, schemas.MarkerKey, schemas.Marker{Format: schemas.Format})
}

// Folder returns the key of a run's folder.
func Folder(run string) string { return schemas.RunFolder + run + "/" }

// File returns one of the run's files, by its path in the run's folder.
func (r *Run) File(ctx context.Context, name string) ([]byte, error) {
	return r.Store.Get(ctx, Folder(r.Run)+name)
}

// LoadState returns what the run left for the next.
func (r *Run) LoadState(ctx context.Context) (state schemas.State, err error) {
	var compacted schemas.Compacted
	if err := store.GetJSON(ctx, r.Store, schemas.CompactedKey, &compacted); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return state, err
	}
	if compacted.Run != r.Run {
		compacted.State = r.State
	}
	data, err := store.GetBlob(ctx, r.Store, compacted.State)
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	return state, err
}

// History returns the run and those before it that gc has left, latest first.
func (r *Run) History(ctx context.Context) ([]*Run, error) {
	runs := []*Run{r}
	for r.Previous != "" {
		var err error
		if r, err = open(ctx, r.Store, Folder(r.Previous)); errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}
	return runs, nil
}
