package coordinator

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"aspectmill/internal/platform/store"
	"aspectmill/results"
	"aspectmill/schemas"
)

// forget deletes a damaged blob and the records of the tasks that made it, so that they run again.
func (r *run) forget(ctx context.Context, blob schemas.Blob) error {
	for _, task := range r.Makers(blob) {
		if err := r.Store.Delete(ctx, task.Key()); err != nil {
			return err
		}
	}
	return r.Store.Delete(ctx, blob.Key())
}

// recall takes up what the last run left, less anything that rests on a damaged blob.
func (r *run) recall(ctx context.Context, last *results.Run) (err error) {
	r.previous, err = last.LoadState(ctx)
	damage, stateLost := errors.AsType[store.DamagedError](err)
	if err != nil && (!stateLost || !r.isDamaged(damage.Blob)) {
		return err
	}
	catalog := &r.previous.Catalog
	shards := len(catalog.Shards)
	catalog.Shards = slices.DeleteFunc(catalog.Shards, func(shard schemas.SealedShard) bool {
		return r.isDamaged(schemas.Blob(shard.Reviews), schemas.Blob(shard.Keys))
	})
	if r.Ingest.Append && (len(catalog.Shards) < shards || stateLost) {
		return fmt.Errorf("%w, and --append cannot make it again; run once on the whole corpus", store.DamagedError{Blob: r.damaged[len(r.damaged)-1]})
	}
	catalog.Sources = slices.DeleteFunc(catalog.Sources, func(source schemas.Source) bool {
		return slices.ContainsFunc(source.Parts, func(part schemas.SourcePart) bool {
			return r.isDamaged(schemas.Blob(part.Keys), schemas.Blob(part.Rejects))
		})
	})
	if r.isDamaged(r.previous.Aspects) {
		r.previous.Aspects = ""
	}
	maps.DeleteFunc(r.previous.Kept, func(_ string, kept schemas.KeptModel) bool { return r.isDamaged(schemas.BlobsIn(kept.Model)...) })
	return nil
}

func (r *run) isDamaged(blobs ...schemas.Blob) bool {
	return slices.ContainsFunc(blobs, func(blob schemas.Blob) bool { return slices.Contains(r.damaged, blob) })
}
