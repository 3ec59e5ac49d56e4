package ingest

import (
	"cmp"
	"context"
	"fmt"

	"aspectmill/internal/reviews"
	"aspectmill/schemas"
)

// readerVersion must rise whenever an unchanged file would be read differently.
const readerVersion = 1

// strayRows is how many malformed rows never fail a file, however short it is.
const strayRows = 3

// source is an input file.
type source struct {
	schemas.Source
	unchanged bool // since the last run, which took it too

	// What the next run needs, so as not to read the file again, is stored a part at a time.
	keys    []schemas.Key
	rejects []schemas.Reject
	parts   []*schemas.SourcePart // filled in when the writes are done
}

// take reads a file, or recalls it if the last run read the same one.
func (in *ingestion) take(ctx context.Context, file File) error {
	src := &source{Source: schemas.Source{Name: file.Name}}
	in.corpus.sources = append(in.corpus.sources, src)
	if file.Stamp != "" {
		src.Fingerprint = fmt.Sprintf("%x", hashOf(fmt.Sprintf("%d %q %+v", readerVersion, file.Stamp, in.options.Reader)))
		for _, known := range in.previous.Sources {
			if known.Name == src.Name && known.Fingerprint == src.Fingerprint {
				in.log.Debug("unchanged", "file", file.Name)
				src.Source, src.unchanged = known, true
				return in.recall(ctx, src)
			}
		}
	}
	content, err := file.Open(ctx)
	if err != nil {
		return schemas.InputError{Err: err}
	}
	defer func() { _ = content.Close() }() // only read
	reader, err := reviews.Open(file.Name, content, in.options.Reader)
	if err != nil {
		return schemas.InputError{Err: err}
	}
	defer func() { _ = reader.Close() }()
	in.log.Info(fmt.Sprintf("reading %s: %s", file.Name, reader.Layout()))
	return in.read(ctx, reader, src)
}

func (in *ingestion) read(ctx context.Context, reader *reviews.Reader, src *source) error {
	var malformed int
	var first *reviews.Reject
	for row, err := range reader.Rows() {
		if err != nil {
			return cmp.Or(ctx.Err(), error(schemas.InputError{Err: err}))
		}
		if src.Rows++; src.Rows%1024 == 0 && in.failure() != nil {
			return in.failure()
		}
		if row.Reject != nil && row.Reject.Malformed {
			malformed, first = malformed+1, cmp.Or(first, row.Reject)
		}
		in.takeRow(src, row)
	}
	src.savePart(in.writes)
	src.Format, src.Columns = reader.Layout().Format, reader.Layout().Columns

	if share := 100 * float64(malformed) / float64(src.Rows); malformed > strayRows && share > in.options.MaxMalformed {
		return schemas.InputError{Err: fmt.Errorf("%s: %d of %d rows (%.1f%%) are malformed, more than --max-malformed allows; the first is line %d: %s",
			src.Name, malformed, src.Rows, share, first.Line, first.Reason)}
	}
	return nil
}
