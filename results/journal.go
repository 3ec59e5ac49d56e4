package results

import (
	"context"
	"encoding/json"
	"slices"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

// What the next run starts from is recorded twice, so that no one lost object loses the corpus:
// run.json and compacted.json have the journal beside them, and the state has a spare copy.

// Publish records a run whose files are all in its folder, and points readers at it. The caller holds the lock.
func (r *Run) Publish(ctx context.Context) error {
	manifest, err := json.MarshalIndent(r.Manifest, "", "  ")
	if err != nil {
		return err
	}
	manifest = append(manifest, '\n')
	entry, err := r.newEntry(ctx)
	if err != nil {
		return err
	}
	if entry.Manifest, err = store.PutBlob(ctx, r.Store, manifest); err != nil {
		return err
	}
	state, err := store.GetBlob(ctx, r.Store, r.State)
	if err != nil {
		return err
	}
	if ctx.Err() != nil { // the lock may be another's by now
		return ctx.Err()
	}
	if err := Stamp(ctx, r.Store); err != nil {
		return err
	}
	if err := r.Store.Put(ctx, Folder(r.Run)+schemas.ManifestKey, manifest); err != nil {
		return err
	}
	if err := store.PutJSON(ctx, r.Store, schemas.JournalKey(r.Run), entry); err != nil {
		return err
	}
	if err := r.Store.Put(ctx, schemas.SpareStateKey, state); err != nil {
		return err
	}
	return r.Store.SetLatest(ctx, Folder(r.Run))
}

// RestoreManifest writes run.json again from the journal's copy.
func (r *Run) RestoreManifest(ctx context.Context) error {
	entry, err := readEntry(ctx, r.Store, r.Run)
	if err != nil {
		return err
	}
	manifest, err := store.GetBlob(ctx, r.Store, entry.Manifest)
	if err != nil {
		return err
	}
	return r.Store.Put(ctx, Folder(r.Run)+schemas.ManifestKey, manifest)
}

func readEntry(ctx context.Context, s store.Store, id string) (entry schemas.JournalEntry, err error) {
	if err := readRecord(ctx, s, schemas.JournalKey(id), &entry); err != nil {
		return schemas.JournalEntry{}, err
	}
	blobs := append([]schemas.Blob{entry.Manifest, entry.State}, entry.Delta...)
	if entry.Run != id || slices.ContainsFunc(blobs, func(blob schemas.Blob) bool { return !blob.Valid() }) {
		return schemas.JournalEntry{}, errDamaged
	}
	return entry, nil
}

// firstWholeDelta is the first format whose delta lists every review with a changed row, and not only those edited.
const firstWholeDelta = 3

// newEntry makes a run's journal entry from its folder. It writes nothing: the run's files are blobs already.
func (r *Run) newEntry(ctx context.Context) (schemas.JournalEntry, error) {
	entry := schemas.JournalEntry{
		Run: r.Run, Previous: r.Previous, Finished: r.Finished, State: r.State,
		FullReload: r.FullReload || r.Previous == "" || r.Format < firstWholeDelta,
	}
	for n := 0; n < r.Tables[schemas.Delta.Name()].Parts && !entry.FullReload; n++ {
		part, err := r.File(ctx, r.PartName(schemas.Delta.Name(), n))
		if entry.Delta = append(entry.Delta, schemas.BlobOf(part)); isGone(err) {
			entry.Delta, entry.FullReload = nil, true
		} else if err != nil {
			return entry, err
		}
	}
	return entry, nil
}

// entryOf returns a run's journal entry. For one that is lost, or from before the journal, the run's folder stands in.
func entryOf(ctx context.Context, s store.Store, id string) (schemas.JournalEntry, error) {
	entry, err := readEntry(ctx, s, id)
	if !isGone(err) {
		return entry, err
	}
	run, err := open(ctx, s, id)
	if err != nil {
		return entry, err
	}
	return run.newEntry(ctx)
}

// Journal returns the entries of the run and of those before it, latest first, for as long as wanted accepts them.
func (r *Run) Journal(ctx context.Context, wanted func(schemas.JournalEntry) bool) (entries []schemas.JournalEntry, err error) {
	for id, seen := r.Run, map[string]bool{"": true}; !seen[id]; {
		entry, err := entryOf(ctx, r.Store, id)
		if err != nil || !wanted(entry) {
			return entries, unlessGone(err)
		}
		seen[id] = true
		entries, id = append(entries, entry), entry.Previous
	}
	return entries, nil
}

// SaveEntry stores a journal entry that Journal returned, and a copy of its run's manifest.
func SaveEntry(ctx context.Context, s store.Store, entry *schemas.JournalEntry) error {
	manifest, err := s.Get(ctx, Folder(entry.Run)+schemas.ManifestKey)
	if err == nil {
		entry.Manifest, err = store.PutBlob(ctx, s, manifest)
	}
	if err != nil {
		return err
	}
	return store.PutJSON(ctx, s, schemas.JournalKey(entry.Run), entry)
}

// LoadState returns what the run left for the next, as gc last left it.
func (r *Run) LoadState(ctx context.Context) (state schemas.State, err error) {
	entry, err := readEntry(ctx, r.Store, r.Run)
	if unlessGone(err) != nil {
		return state, err
	}
	var compacted schemas.Compacted
	if err := readRecord(ctx, r.Store, schemas.CompactedKey, &compacted); unlessGone(err) != nil {
		return state, err
	}
	var names []schemas.Blob
	if entry.State.Valid() && entry.State != r.State {
		names = append(names, entry.State)
	}
	if compacted.State.Valid() && compacted.Run == r.Run {
		names = append(names, compacted.State)
	}
	for _, name := range append(names, r.State) {
		var data []byte
		if data, err = r.stateBlob(ctx, name); err == nil {
			err = json.Unmarshal(data, &state)
		}
		if !isDamagedBlob(err) {
			break
		}
	}
	return state, err
}

func (r *Run) stateBlob(ctx context.Context, name schemas.Blob) ([]byte, error) {
	data, err := store.GetBlob(ctx, r.Store, name)
	if isDamagedBlob(err) {
		if spare, err := r.Store.Get(ctx, schemas.SpareStateKey); unlessGone(err) != nil || schemas.BlobOf(spare) == name {
			return spare, err
		}
	}
	return data, err
}

// ReplaceState makes the next run start from another state than the manifest's. It updates the run's entry to match.
func (r *Run) ReplaceState(ctx context.Context, entry *schemas.JournalEntry, state []byte) (err error) {
	if entry.State, err = store.PutBlob(ctx, r.Store, state); err != nil {
		return err
	}
	if err := Stamp(ctx, r.Store); err != nil {
		return err
	}
	if err := SaveEntry(ctx, r.Store, entry); err != nil {
		return err
	}
	if err := r.Store.Put(ctx, schemas.SpareStateKey, state); err != nil {
		return err
	}
	return store.PutJSON(ctx, r.Store, schemas.CompactedKey, schemas.Compacted{Run: r.Run, State: entry.State})
}
