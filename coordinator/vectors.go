package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aspectmill/coordinator/ingest"
	"aspectmill/internal/nlp/word2vec"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/reviews"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/workers/cpu"
)

// VectorSettings say where the word vectors come from. With no File, they are trained.
type VectorSettings struct {
	File     string   `json:"file"`     // in word2vec format
	From     []string `json:"from"`     // more text to train on, beside the corpus
	Keywords []string `json:"keywords"` // train only on reviews that mention one
	Words    int      `json:"words"`    // train on so many at most
}

func (s VectorSettings) validate() error {
	switch {
	case s.File != "" && len(s.From)+len(s.Keywords) > 0:
		return errors.New("--vectors loads word vectors, and --vectors-from and --vectors-filter train them: choose one way")
	case s.File == "-" || slices.Contains(s.From, "-"):
		return errors.New("--vectors and --vectors-from need files, not standard input")
	case s.Words < 1:
		return errors.New("--vectors-sample must be at least 1")
	}
	return nil
}

// vectors returns the run's word vectors, in word2vec's binary format.
func (r *run) vectors(ctx context.Context) (schemas.Blob, error) {
	settings := r.Categories.Vectors
	inputs := settings.From
	if settings.File != "" {
		inputs = []string{settings.File}
	}
	files, err := ingest.Find(ctx, inputs, nil, r.Config.Log)
	if err != nil {
		return "", err
	}
	versions := []any{settings}
	for _, file := range files {
		if versions = append(versions, file.Name, file.Stamp); file.Stamp == "" {
			versions = append(versions, r.manifest.Run) // a pipe may hold anything
		}
	}
	return keep(r, "word vectors", versions, untilGrown, func() (schemas.Blob, error) {
		if settings.File != "" {
			return r.loadVectors(ctx, files)
		}
		return r.trainVectors(ctx, files)
	})
}

func (r *run) loadVectors(ctx context.Context, files []ingest.File) (schemas.Blob, error) {
	name := r.Categories.Vectors.File
	if len(files) != 1 {
		return "", schemas.InputError{Err: fmt.Errorf("--vectors takes one file, and %s is %d", name, len(files))}
	}
	file, err := files[0].Open(ctx)
	if err != nil {
		return "", schemas.InputError{Err: err}
	}
	defer func() { _ = file.Close() }()
	vectors, err := word2vec.Read(file, suaex.UsefulWords())
	if err == nil && len(vectors.Words) == 0 {
		err = errors.New("it holds no lower-case word")
	}
	if err != nil {
		return "", schemas.InputError{Err: fmt.Errorf("--vectors %s: %w", name, err)}
	}
	return cpu.SaveVectors(ctx, r.Store, vectors)
}

func (r *run) trainVectors(ctx context.Context, files []ingest.File) (schemas.Blob, error) {
	var texts []schemas.Rows[schemas.ShardRow]
	for _, file := range files {
		shards, err := r.storeText(ctx, file)
		if err != nil {
			return "", err
		}
		texts = append(texts, shards...)
	}
	parses, err := each(ctx, r, cpu.Annotate, texts, func(rows schemas.Rows[schemas.ShardRow]) cpu.ParseArgs { return cpu.ParseArgs{Reviews: rows} })
	if err != nil {
		return "", err
	}
	shards, err := r.withoutFindings()
	if err != nil {
		return "", err
	}
	for i := range texts {
		shards = append(shards, schemas.Shard{Reviews: texts[i], Parses: parses[i]})
	}
	return one(ctx, r, cpu.Vectors, cpu.VectorsArgs{Shards: shards, Keywords: r.Categories.Vectors.Keywords, Words: r.Categories.Vectors.Words})
}

// storeText cuts a file of reviews, or of plain lines, into shards that are not part of the corpus.
func (r *run) storeText(ctx context.Context, file ingest.File) (shards []schemas.Rows[schemas.ShardRow], err error) {
	const shardBytes = 1 << 20
	source, err := file.Open(ctx)
	if err != nil {
		return nil, schemas.InputError{Err: err}
	}
	defer func() { _ = source.Close() }()
	reader, err := reviews.Open(file.Name, source, reviews.Options{Encoding: r.Ingest.Reader.Encoding})
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()

	var rows []schemas.ShardRow
	size := 0
	seal := func() error {
		shard, err := store.SaveRows(ctx, r.Store, rows)
		shards, rows, size = append(shards, shard), nil, 0
		return err
	}
	for row, err := range reader.Rows() {
		if err == nil && size >= shardBytes {
			err = seal()
		}
		if err != nil {
			return nil, err
		}
		if row.Reject == nil {
			id := string(schemas.BlobOf([]byte(row.Text))) // so that the sample does not depend on the order of rows
			rows = append(rows, schemas.ShardRow{Review: schemas.Review{ReviewID: id, Text: strings.Clone(row.Text)}})
			size += len(row.Text)
		}
	}
	if len(rows) == 0 && len(shards) == 0 {
		return nil, schemas.InputError{Err: fmt.Errorf("--vectors-from %s holds no text", file.Name)}
	}
	err = seal()
	return shards, err
}
