// Package results opens what runs have published. Readers take no lock: a run's files never change.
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
	// FromCopy is true if its run.json is missing or damaged, and the journal's copy stands in.
	FromCopy bool
}

// ErrNoRun means that no run has finished in the store.
var ErrNoRun = errors.New("no finished run")

// Open returns the latest run in the output at a location.
func Open(ctx context.Context, location string) (*Run, error) { return OpenRun(ctx, location, "") }

// OpenRun returns the run of an id or, given none, the latest.
func OpenRun(ctx context.Context, location, id string) (*Run, error) {
	s, err := store.Open(location)
	if err != nil {
		return nil, schemas.InputError{Err: err}
	}
	if id == "" {
		return Latest(ctx, s)
	}
	run, err := open(ctx, s, id)
	if isGone(err) {
		err = schemas.InputError{Err: fmt.Errorf("%s has no run %q; `aspectmill status` lists those that gc has left", s.URL(), id)}
	}
	return run, err
}

// errDamaged means that a record is there, and is not what was written.
var errDamaged = errors.New("damaged")

func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged) }

// open reads a run's manifest, and checks it against the journal's copy where there is one.
func open(ctx context.Context, s store.Store, id string) (*Run, error) {
	run := &Run{Store: s}
	data, missing := s.Get(ctx, Folder(id)+schemas.ManifestKey)
	if missing != nil && !isGone(missing) {
		return nil, missing
	}
	entry, err := readEntry(ctx, s, id)
	if err == nil && entry.Manifest != schemas.BlobOf(data) {
		var copied []byte
		if copied, err = store.GetBlob(ctx, s, entry.Manifest); err == nil {
			data, missing, run.FromCopy = copied, nil, true
		}
	}
	if err != nil && !isGone(err) && !isDamagedBlob(err) {
		return nil, err
	}
	if missing != nil {
		return nil, missing
	}
	err = json.Unmarshal(data, &run.Manifest)
	if run.Format > schemas.Format {
		return nil, newerFormat(s, run.Format)
	}
	if err != nil || run.Run != id || !run.State.Valid() {
		return nil, errDamaged
	}
	return run, nil
}

func isDamagedBlob(err error) bool {
	_, damaged := errors.AsType[store.DamagedError](err)
	return damaged
}

// readRecord decodes a small JSON object, and tells a damaged one from a store that fails.
func readRecord(ctx context.Context, s store.Store, key string, record any) error {
	data, err := s.Get(ctx, key)
	if err == nil && json.Unmarshal(data, record) != nil {
		return errDamaged
	}
	return err
}

// CheckFormat reports whether a store is aspectmill's, and refuses one from a later version.
// A store that has lost its marker is known by its runs, whose manifests have the format too.
func CheckFormat(ctx context.Context, s store.Store) (ours bool, err error) {
	var marker schemas.Marker
	switch err := readRecord(ctx, s, schemas.MarkerKey, &marker); {
	case isGone(err):
		ids, err := runIDs(ctx, s)
		return len(ids) > 0, err
	case err != nil:
		return false, err
	case marker.Format > schemas.Format:
		return true, newerFormat(s, marker.Format)
	}
	return true, nil
}

func newerFormat(s store.Store, format int) error {
	return schemas.InputError{Err: fmt.Errorf(
		"%s has format %d, from a newer aspectmill; this one reads up to %d, so upgrade it", s.URL(), format, schemas.Format)}
}

// Stamp marks a store as of this format. Its owner calls it before recording a new state, which an older aspectmill must not read.
func Stamp(ctx context.Context, s store.Store) error {
	return store.PutJSON(ctx, s, schemas.MarkerKey, schemas.Marker{Format: schemas.Format})
}

// Folder returns the key of a run's folder.
func Folder(run string) string { return schemas.RunFolder + run + "/" }

// File returns one of the run's files, by its path in the run's folder.
func (r *Run) File(ctx context.Context, name string) ([]byte, error) {
	data, err := r.Store.Get(ctx, Folder(r.Run)+name)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; gc empties past runs, and running the job again mends the latest", err)
	}
	return data, err
}

// History returns the run and those before it that gc has left, latest first.
func (r *Run) History(ctx context.Context) ([]*Run, error) {
	runs := []*Run{r}
	for seen := map[string]bool{"": true, r.Run: true}; !seen[r.Previous]; seen[r.Run] = true {
		var err error
		if r, err = open(ctx, r.Store, r.Previous); isGone(err) {
			break
		} else if err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}
	return runs, nil
}
