package cpu

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/nlp/word2vec"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages that learn word vectors.
var (
	// Annotate tags and lemmatises text that is not part of the corpus.
	Annotate = workers.Stage[ParseArgs, schemas.Rows[schemas.Parse]]{Name: "annotate", Role: workers.CPU, Version: 1, Models: text.Digest, Run: annotate}
	// Vectors trains word vectors on a sample, and stores them in word2vec's binary format.
	Vectors = workers.Stage[VectorsArgs, schemas.Blob]{Name: "vectors", Role: workers.CPU, Version: 1, Run: vectors}
)

func annotate(ctx context.Context, job *workers.Job, args ParseArgs) (schemas.Rows[schemas.Parse], error) {
	rows, err := store.LoadRows(ctx, job.Store, args.Reviews)
	if err != nil {
		return "", err
	}
	parses := make([]schemas.Parse, len(rows))
	for i, row := range rows {
		parses[i].Sentences[schemas.TextField] = text.Annotate(row.Text).Sentences
	}
	return store.SaveRows(ctx, job.Store, parses)
}

// VectorsArgs is the input of Vectors.
type VectorsArgs struct {
	Shards   []schemas.Shard
	Keywords []string // if any, only reviews that mention one are used
	Words    int      // in the sample
}

func vectors(ctx context.Context, job *workers.Job, args VectorsArgs) (schemas.Blob, error) {
	filter := suaex.NewFilter(args.Keywords)
	reviews, err := workers.Sample(ctx, job, args.Shards, args.Words, func(row *workers.Row) (string, int) {
		if row.Copy || !filter.Keeps(row.Doc(schemas.TextField)) && !filter.Keeps(row.Doc(schemas.TitleField)) {
			return "", 0
		}
		return asLines(row)
	})
	if err != nil {
		return "", err
	}
	if len(reviews) == 0 && len(filter) > 0 {
		return "", schemas.InputError{Err: fmt.Errorf("no review mentions %s; change --vectors-filter", strings.Join(args.Keywords, " or "))}
	}
	var corpus word2vec.Corpus
	for _, review := range reviews {
		var sentences [][]string
		for line := range strings.Lines(review) {
			sentences = append(sentences, strings.Fields(line))
		}
		corpus.Add(sentences...)
	}
	trained, err := word2vec.Train(ctx, &corpus)
	if err != nil {
		return "", err
	}
	return SaveVectors(ctx, job.Store, trained)
}

// asLines packs a review's words into one string, a sentence a line, which holds on to nothing of its shard.
func asLines(row *workers.Row) (lines string, words int) {
	var packed strings.Builder
	for _, sentences := range row.Sentences {
		for _, sentence := range sentences {
			for _, word := range suaex.Words(sentence) {
				packed.WriteString(word)
				packed.WriteByte(' ')
				words++
			}
			packed.WriteByte('\n')
		}
	}
	return packed.String(), words
}

// SaveVectors stores word vectors as the file that a run publishes.
func SaveVectors(ctx context.Context, s store.Store, vectors word2vec.Vectors) (schemas.Blob, error) {
	var file bytes.Buffer
	if err := vectors.WriteBinary(&file); err != nil {
		return "", err
	}
	return store.PutBlob(ctx, s, file.Bytes())
}

func loadVectors(ctx context.Context, s store.Store, blob schemas.Blob) (word2vec.Vectors, error) {
	file, err := store.GetBlob(ctx, s, blob)
	if err != nil {
		return word2vec.Vectors{}, err
	}
	return word2vec.ReadBinary(file)
}
