package ingest

import (
	"context"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/reviews"
	"aspectmill/schemas"
)

// takeRow takes the latest row of the file in hand, which src.Rows has counted.
func (in *ingestion) takeRow(src *source, row reviews.Row) {
	if reject := row.Reject; reject != nil {
		src.rejects = append(src.rejects, schemas.Reject{File: src.Name, Line: reject.Line, Reason: reject.Reason, Excerpt: reject.Excerpt})
		in.corpus.rejects.add(src.rejects[len(src.rejects)-1])
	} else {
		key := keyOf(row.Review)
		src.keys = append(src.keys, key)
		in.send(key)
		if stored, fresh := in.shards.offer(key, row.Review); fresh {
			in.identity.admit(&stored)
		}
	}
	if src.Rows%partRows == 0 {
		src.savePart(in.writes)
		src.keys = make([]schemas.Key, 0, partRows)
	}
}

// send admits a row of the file in hand.
func (in *ingestion) send(key schemas.Key) {
	in.identity.admit(&entry{key, int64(len(in.corpus.sources) - 1), none})
}

func (in *ingestion) recall(ctx context.Context, src *source) error {
	for _, part := range src.Parts {
		if err := in.failure(); err != nil {
			return err
		}
		keys, err := store.LoadRows(ctx, in.writes.store, part.Keys)
		if err != nil {
			return err
		}
		for _, key := range keys {
			in.send(key)
		}
		rejects, err := store.LoadRows(ctx, in.writes.store, part.Rejects)
		if err != nil {
			return err
		}
		for _, reject := range rejects {
			in.corpus.rejects.add(reject)
		}
	}
	return nil
}

func (s *source) savePart(w *writes) {
	keys, rejects, part := s.keys, s.rejects, &schemas.SourcePart{}
	s.keys, s.rejects, s.parts = nil, nil, append(s.parts, part)
	w.start(func(ctx context.Context) (err error) {
		if part.Keys, err = store.SaveRows(ctx, w.store, keys); err == nil && len(rejects) > 0 {
			part.Rejects, err = store.SaveRows(ctx, w.store, rejects)
		}
		return err
	})
}
