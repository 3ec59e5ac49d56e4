package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"aspectmill/internal/reviews"
	"aspectmill/internal/store"
	"aspectmill/schemas"
)

type shard struct {
	schemas.SealedShard
	keys []schemas.Key
}

// place is a row of a shard.
type place struct{ shard, row int32 }

// shardSet is the shards of the last run, followed by those of this one.
type shardSet struct {
	store   store.Store
	maxRows int
	shards  []*shard
	earlier int                    // how many are from the last run
	stored  map[schemas.Hash]place // a row with each version

	open    *shard
	rows    []schemas.ShardRow // of the open shard
	writers errgroup.Group
	ctx     context.Context // of the writers; a failure among them ends it
	cancel  context.CancelCauseFunc
}

func openShards(ctx context.Context, s store.Store, sealed []schemas.SealedShard, maxRows int) (*shardSet, error) {
	set := &shardSet{store: s, maxRows: maxRows, earlier: len(sealed), stored: map[schemas.Hash]place{}, shards: make([]*shard, len(sealed))}
	var loads errgroup.Group
	loads.SetLimit(8)
	for i, old := range sealed {
		loads.Go(func() error {
			keys, err := old.Keys.Load(ctx, s)
			set.shards[i] = &shard{old, keys}
			return err
		})
	}
	if err := loads.Wait(); err != nil {
		return nil, err
	}
	for i, shard := range set.shards {
		for row, key := range shard.keys {
			set.stored[key.Version] = place{int32(i), int32(row)}
		}
	}
	set.ctx, set.cancel = context.WithCancelCause(ctx)
	set.writers.SetLimit(4)
	return set, nil
}

// live returns the reviews of the last run, by id.
func (s *shardSet) live() map[string]*schemas.Key {
	live := map[string]*schemas.Key{}
	for _, shard := range s.shards[:s.earlier] {
		for row := range shard.keys {
			if _, dead := slices.BinarySearch(shard.Dead, int32(row)); !dead {
				live[shard.keys[row].ID] = &shard.keys[row]
			}
		}
	}
	return live
}

// offer stores a review unless some shard has its like. The id is a guess, right for nearly all.
func (s *shardSet) offer(key schemas.Key, r reviews.Review) error {
	if _, stored := s.stored[key.Version]; stored {
		return nil
	}
	if key.ID == "" {
		key.ID = contentID(key.Content, 1)
	}
	row := schemas.ShardRow{Kept: r.Kept, Review: schemas.Review{
		UserID: r.UserID, ItemID: r.ItemID, Time: r.Time, Title: r.Title, Text: r.Text, ItemName: r.ItemName,
	}}
	if r.HasRating {
		row.Rating = new(r.Rating)
	}
	return s.add(key, row)
}

func (s *shardSet) add(key schemas.Key, row schemas.ShardRow) error {
	if s.open == nil {
		s.open = &shard{}
		s.shards = append(s.shards, s.open)
	}
	row.ReviewID, key.Line = key.ID, 0
	s.stored[key.Version] = place{int32(len(s.shards) - 1), int32(len(s.rows))}
	s.open.keys, s.rows = append(s.open.keys, key), append(s.rows, row)
	s.open.Rows++
	s.open.Bytes += len(row.Title) + len(row.Text)
	if !s.open.Full(s.maxRows) {
		return nil
	}
	s.seal()
	return context.Cause(s.ctx)
}

// seal writes the open shard while reading goes on.
func (s *shardSet) seal() {
	shard, rows := s.open, s.rows
	if s.open, s.rows = nil, nil; shard == nil {
		return
	}
	s.writers.Go(func() (err error) {
		if shard.Reviews, err = schemas.SaveRows(s.ctx, s.store, rows); err == nil {
			shard.Keys, err = schemas.SaveRows(s.ctx, s.store, shard.keys)
		}
		if err != nil {
			s.cancel(err)
		}
		return err
	})
}

func (s *shardSet) flush() error {
	s.seal()
	return s.writers.Wait()
}

func (s *shardSet) abandon() {
	s.cancel(nil)
	_ = s.writers.Wait() // nothing will name what they wrote
}

// settle makes the live rows of the shards be exactly the given reviews.
func (s *shardSet) settle(ctx context.Context, corpus map[string]entry) ([]schemas.SealedShard, error) {
	if err := s.flush(); err != nil {
		return nil, err
	}
	missing := maps.Clone(corpus)
	for _, shard := range s.shards {
		shard.Dead, shard.Copies = nil, nil
		for row, key := range shard.keys {
			if wanted, ok := missing[key.ID]; ok && wanted.Version == key.Version {
				delete(missing, key.ID)
			} else {
				shard.Dead = append(shard.Dead, int32(row))
			}
		}
	}
	if err := s.relabel(ctx, missing); err != nil {
		return nil, err
	}
	s.markCopies(corpus)
	var sealed []schemas.SealedShard
	for _, shard := range s.shards {
		if len(shard.Dead) < shard.Rows {
			sealed = append(sealed, shard.SealedShard)
		}
	}
	return sealed, nil
}

// relabel stores the reviews whose content lies in a shard only under another id.
func (s *shardSet) relabel(ctx context.Context, missing map[string]entry) error {
	type copyJob struct {
		id   string
		from place
	}
	var jobs []copyJob
	for id, wanted := range missing {
		from, stored := s.stored[wanted.Version]
		if !stored {
			return errNotStored
		}
		jobs = append(jobs, copyJob{id, from})
	}
	slices.SortFunc(jobs, func(a, b copyJob) int {
		return cmp.Or(cmp.Compare(a.from.shard, b.from.shard), cmp.Compare(a.id, b.id))
	})

	var rows []schemas.ShardRow
	for i, job := range jobs {
		if i == 0 || job.from.shard != jobs[i-1].from.shard {
			var err error
			if rows, err = s.shards[job.from.shard].Reviews.Load(ctx, s.store); err != nil {
				return err
			}
		}
		key := *missing[job.id].Key
		key.ID = job.id
		if err := s.add(key, rows[job.from.row]); err != nil {
			return err
		}
	}
	return s.flush()
}

// markCopies finds the text that one user posted more than once, as under each variant of an
// item. The review with the least id stands for it in corpus totals.
func (s *shardSet) markCopies(corpus map[string]entry) {
	original := map[schemas.Hash]string{}
	for id, review := range corpus {
		if first, seen := original[review.Wording]; review.Wording != (schemas.Hash{}) && (!seen || id < first) {
			original[review.Wording] = id
		}
	}
	for _, shard := range s.shards {
		for row, key := range shard.keys {
			_, dead := slices.BinarySearch(shard.Dead, int32(row))
			if first, ok := original[key.Wording]; ok && !dead && first != key.ID {
				shard.Copies = append(shard.Copies, int32(row))
			}
		}
	}
}
