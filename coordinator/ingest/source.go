package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"aspectmill/internal/reviews"
	"aspectmill/internal/store"
	"aspectmill/schemas"
)

// readerVersion must rise whenever an unchanged file would be read differently.
const readerVersion = 1

// strayRows is how many malformed rows never fail a file, however short it is.
const strayRows = 3

// source is an input file's rows, without their text.
type source struct {
	schemas.Source
	unchanged  bool // since the last run, which took it too
	keys       []schemas.Key
	rejects    []schemas.Reject // by the reader
	superseded []schemas.Reject // by other rows, which may be in other files
}

// take reads a file, or recalls it if the last run read the same one.
func (in *ingestion) take(ctx context.Context, file File) (_ *source, err error) {
	src := &source{Source: schemas.Source{Name: file.Name}}
	if file.Stamp != "" {
		src.Fingerprint = fmt.Sprintf("%x", hashOf(fmt.Sprintf("%d %q %+v", readerVersion, file.Stamp, in.options.Reader)))
		for _, known := range in.previous.Sources {
			if known.Name == src.Name && known.Fingerprint == src.Fingerprint {
				in.log.Debug("unchanged", "file", file.Name)
				return recall(ctx, in.store, known)
			}
		}
	}
	content, err := file.Open(ctx)
	if err != nil {
		return nil, schemas.InputError{Err: err}
	}
	defer func() { _ = content.Close() }() // only read
	reader, err := reviews.Open(file.Name, content, in.options.Reader)
	if err != nil {
		return nil, schemas.InputError{Err: err}
	}
	defer func() { _ = reader.Close() }()
	in.log.Info(fmt.Sprintf("reading %s: %s", file.Name, reader.Layout()))
	return src, in.read(ctx, reader, src)
}

func recall(ctx context.Context, s store.Store, known schemas.Source) (*source, error) {
	keys, err := known.Keys.Load(ctx, s)
	if err != nil {
		return nil, err
	}
	rejects, err := known.Rejects.Load(ctx, s)
	return &source{Source: known, unchanged: true, keys: keys, rejects: rejects}, err
}

func (in *ingestion) read(ctx context.Context, reader *reviews.Reader, src *source) error {
	var malformed int
	var first *reviews.Reject
	for row, err := range reader.Rows() {
		if err != nil {
			return cmp.Or(ctx.Err(), error(schemas.InputError{Err: err}))
		}
		if src.Rows++; src.Rows%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if reject := row.Reject; reject != nil {
			src.rejects = append(src.rejects, schemas.Reject{File: src.Name, Line: reject.Line, Reason: reject.Reason, Excerpt: reject.Excerpt})
			if reject.Malformed {
				malformed, first = malformed+1, cmp.Or(first, reject)
			}
			continue
		}
		key := keyOf(row.Review)
		src.keys = append(src.keys, key)
		if err := in.shards.offer(key, row.Review); err != nil {
			return err
		}
	}
	src.Format, src.Columns = reader.Layout().Format, reader.Layout().Columns

	if share := 100 * float64(malformed) / float64(src.Rows); malformed > strayRows && share > in.options.MaxMalformed {
		return schemas.InputError{Err: fmt.Errorf("%s: %d of %d rows (%.1f%%) are malformed, more than --max-malformed allows; the first is line %d: %s",
			src.Name, malformed, src.Rows, share, first.Line, first.Reason)}
	}
	return nil
}

func (s *source) save(ctx context.Context, to store.Store) (err error) {
	if s.unchanged {
		return nil
	}
	if s.Keys, err = schemas.SaveRows(ctx, to, s.keys); err != nil {
		return err
	}
	s.Rejects, err = schemas.SaveRows(ctx, to, s.rejects)
	return err
}

func (s *source) allRejects() []schemas.Reject {
	all := slices.Concat(s.rejects, s.superseded)
	slices.SortStableFunc(all, func(a, b schemas.Reject) int { return cmp.Compare(a.Line, b.Line) })
	return all
}
