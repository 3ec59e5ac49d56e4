// Package ingest turns input files into the catalog of sealed shards that is the corpus.
//
// It streams each file once, holding a small key for every row and no text. A review that no
// shard has yet goes into a new one at once. When all keys are in, it settles which rows are
// reviews and under which ids, and marks every other row of every shard as dead. So neither the
// order of rows nor what earlier runs stored can change which reviews are live.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"aspectmill/internal/reviews"
	"aspectmill/internal/store"
	"aspectmill/schemas"
)

// Options say how to take the inputs.
type Options struct {
	Reader reviews.Options `json:"reader"`
	// Append takes the inputs as additions to the corpus, not as all of it.
	Append bool `json:"append"`
	// Delete lists reviews to remove.
	Delete []string `json:"-"`
	// AcceptLoss confirms that more than maxLoss of the corpus is meant to go.
	AcceptLoss bool `json:"accept_loss"`
	// MaxMalformed is the percentage of a file's rows that may be unreadable.
	MaxMalformed float64 `json:"max_malformed"`
	// ShardRows is the most reviews in a shard. Larger shards mean fewer tasks and files, and more
	// memory in each worker.
	ShardRows int `json:"shard_rows"`
}

// DefaultOptions suit anything from a few reviews to some tens of millions.
func DefaultOptions() Options { return Options{MaxMalformed: 1, ShardRows: 1024} }

// Result is the corpus after ingest.
type Result struct {
	Catalog schemas.Catalog
	Counts  schemas.RowCounts
	Parts   []schemas.Part // of the rejects and delta tables
	Rated   int            // reviews with a rating, a user and an item
	LastDay time.Time      // of the latest review, if any has a time
	// Replaced is true if most of the last run's reviews have gone.
	Replaced bool
}

// LossError stops a run whose input lacks much of the corpus, as a truncated export would.
type LossError struct{ Lost, Of int }

const maxLoss = 0.02

func (e LossError) Error() string {
	return fmt.Sprintf("the input lacks %d of the %d reviews in the last run (%.1f%%), so nothing was changed; "+
		"check that the export is whole, then pass --accept-loss to remove them or --append to keep them",
		e.Lost, e.Of, 100*float64(e.Lost)/float64(e.Of))
}

// errNotStored means that the keys of an unchanged file call for a row that no shard has any more.
var errNotStored = errors.New("a review is in no shard")

// Run brings the previous catalog, which may be empty, up to date with the files.
func Run(ctx context.Context, s store.Store, log *slog.Logger, previous schemas.Catalog, files []File, options Options) (Result, error) {
	if options.Append && len(previous.Shards) > 0 && !slices.Equal(previous.Keep, options.Reader.Keep) {
		return Result{}, schemas.InputError{Err: fmt.Errorf("--append needs the --keep columns of the last run, %q", previous.Keep)}
	}
	in := &ingestion{store: s, log: log, options: options, previous: previous}
	result, err := in.run(ctx, files)
	if errors.Is(err, errNotStored) {
		previous.Sources = nil
		in = &ingestion{store: s, log: log, options: options, previous: previous}
		return in.run(ctx, files)
	}
	return result, err
}

type ingestion struct {
	store    store.Store
	log      *slog.Logger
	options  Options
	previous schemas.Catalog
	shards   *shardSet
}

func (in *ingestion) run(ctx context.Context, files []File) (result Result, err error) {
	if in.shards, err = openShards(ctx, in.store, in.previous.Shards, in.options.ShardRows); err != nil {
		return result, err
	}
	defer in.shards.abandon()
	sources := make([]*source, len(files))
	for i, file := range files {
		if sources[i], err = in.take(ctx, file); err != nil {
			return result, err
		}
	}

	before := in.shards.live()
	corpus := identify(sources, before, in.options.Append)
	if unknown := corpus.remove(in.options.Delete); unknown > 0 {
		in.log.Warn("some ids to delete are not in the corpus", "ids", unknown)
	}
	if !in.options.Append && !in.options.AcceptLoss {
		if lost := corpus.lost(before, in.options.Delete); float64(lost) > maxLoss*float64(len(before)) {
			return result, LossError{lost, len(before)}
		}
	}
	if first := in.previous.ShardRows == 0; len(corpus.reviews) == 0 && first {
		return result, noReviews(sources)
	}

	result.Catalog.Keep, result.Catalog.ShardRows = in.options.Reader.Keep, in.options.ShardRows
	if result.Catalog.Shards, err = in.shards.settle(ctx, corpus.reviews); err != nil {
		return result, err
	}
	return result, in.account(ctx, &result, sources, corpus, before)
}

// account records where every input row went, and how the corpus has changed.
func (in *ingestion) account(ctx context.Context, result *Result, sources []*source, corpus corpus, before map[string]*schemas.Key) error {
	var rejects []schemas.Reject
	for _, source := range sources {
		if err := source.save(ctx, in.store); err != nil {
			return err
		}
		result.Catalog.Sources = append(result.Catalog.Sources, source.Source)
		result.Counts.Read += source.Rows
		rejects = append(rejects, source.allRejects()...)
	}
	result.Counts.Rejected, result.Counts.Taken = len(rejects), result.Counts.Read-len(rejects)
	result.Counts.Reviews, result.Replaced = len(corpus.reviews), corpus.replaces(before)
	latest, plausible := micros(time.Time{}), micros(time.Now().AddDate(0, 0, 1)) // a typo must not move the present
	for _, review := range corpus.reviews {
		if review.Rated {
			result.Rated++
		}
		if review.Time < plausible {
			latest = max(latest, review.Time)
		}
	}
	if latest != micros(time.Time{}) {
		result.LastDay = time.UnixMicro(latest).UTC().Truncate(24 * time.Hour)
	}
	if err := saveParts(ctx, in.store, result, schemas.Rejects, rejects); err != nil {
		return err
	}
	return saveParts(ctx, in.store, result, schemas.Delta, corpus.delta(before, &result.Counts))
}

func saveParts[T any](ctx context.Context, s store.Store, result *Result, table schemas.Table[T], rows []T) error {
	const partRows = 250_000
	for chunk := range slices.Chunk(rows, partRows) {
		part, err := table.Save(ctx, s, chunk)
		if err != nil {
			return err
		}
		result.Parts = append(result.Parts, part)
	}
	return nil
}

func noReviews(sources []*source) error {
	if len(sources) == 0 {
		return schemas.InputError{Err: errors.New("the output has no reviews to add to or delete from; check --out, or name an input")}
	}
	for _, source := range sources {
		if rejects := source.allRejects(); len(rejects) > 0 {
			first := rejects[0]
			return schemas.InputError{Err: fmt.Errorf("no row of the input is a review; %s, line %d: %s", first.File, first.Line, first.Reason)}
		}
	}
	return schemas.InputError{Err: errors.New("the input has no rows: check the export that made it")}
}
