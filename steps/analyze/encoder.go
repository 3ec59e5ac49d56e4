package analyze

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"
	"sort"
	"sync"

	"aspectmill/internal/apre"
	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/tagger"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/steps/shard"
	"aspectmill/workers"
)

// Encoders names the BERTs of a run.
type Encoders struct {
	Tagger schemas.Blob  `json:",omitempty"` // its weights; empty for the shipped ones
	Base   schemas.Model `json:",omitempty"` // the model that the tagger was tuned from; empty if the tagger is not needed
	APRE   schemas.Model `json:",omitempty"` // empty to read the tagger's own vectors, at no further cost
}

// EncoderVersion is the version of the methods that an Encoder runs.
const EncoderVersion = bert.Version + tagger.Version

// ShippedTagger returns the digest of the embedded weights.
var ShippedTagger = sync.OnceValue(func() string {
	info, _ := tagger.Describe(nil) // a fault shows when the tagger is opened
	return info.Digest
})

// ReadTagger checks a tagger's file. The empty path is the shipped tagger, which has no weights to return.
func ReadTagger(path string) (weights []byte, info tagger.Info, err error) {
	if path != "" {
		weights, err = os.ReadFile(path)
	}
	if err == nil {
		info, err = tagger.Describe(weights)
	}
	if err != nil {
		return nil, info, schemas.InputError{Err: fmt.Errorf("--tagger %s: %w", path, err)}
	}
	return weights, info, nil
}

// Encoder is the loaded form of Encoders.
type Encoder struct {
	tagger  *tagger.Tagger
	shipped *tagger.Tagger // for statements; the same as tagger unless that is a team's own
	other   *bert.Encoder
	device  onnx.Device
}

// Open loads the BERTs, once for each worker.
func (e Encoders) Open(ctx context.Context, job *workers.Job) (loaded Encoder, err error) {
	rt, err := job.Runtime(ctx)
	if err != nil {
		return loaded, err
	}
	loaded.device = rt.Device()
	if e.Base != nil {
		loaded.tagger, err = e.openTagger(ctx, job)
	}
	if e.APRE != nil && err == nil {
		loaded.other, err = workers.Cached(job, "encoder", fmt.Sprint(e.APRE), func() (*bert.Encoder, error) { return job.OpenBERT(ctx, e.APRE) })
	}
	return loaded, err
}

func (e Encoders) openTagger(ctx context.Context, job *workers.Job) (*tagger.Tagger, error) {
	name := "shipped tagger"
	if e.Tagger != "" {
		name = "own tagger"
	}
	return workers.Cached(job, name, fmt.Sprint(e.Tagger, e.Base), func() (_ *tagger.Tagger, err error) {
		var options tagger.Options
		if options.Encoder, err = job.ModelDir(ctx, e.Base); err != nil {
			return nil, err
		}
		if e.Tagger != "" {
			if options.Weights, err = store.GetBlob(ctx, job.Store, e.Tagger); err != nil {
				return nil, err
			}
		}
		rt, err := job.Runtime(ctx)
		if err != nil {
			return nil, err
		}
		return tagger.Open(ctx, rt, options)
	})
}

// Width is the length of the token vectors that APRE reads.
func (e Encoder) Width() int {
	if e.other != nil {
		return e.other.Hidden
	}
	return e.tagger.Hidden()
}

// outputs says what a pass over some reviews is for.
type outputs struct{ pairs, vectors, statements bool }

// Reading is what a pass makes of one review.
type Reading struct {
	pairs              [schemas.Fields][]tagger.Pair
	encodings, shipped [schemas.Fields]bert.Encoding
}

// ReadVectors calls visit with each row's token vectors.
func (e Encoder) ReadVectors(ctx context.Context, rows []*shard.Row, visit func(*shard.Row, *Reading)) error {
	return e.read(ctx, rows, outputs{vectors: true}, func(row *shard.Row, r *Reading) error {
		visit(row, r)
		return nil
	})
}

// read calls visit with each row's reading. It encodes a few rows at a time, since token vectors are large.
func (e Encoder) read(ctx context.Context, rows []*shard.Row, want outputs, visit func(*shard.Row, *Reading) error) error {
	for group := range groups(rows, bert.TextAtOnce(e.device)) {
		var docs []text.Doc
		for _, row := range group {
			for field := range fieldsRead(row) {
				docs = append(docs, row.Doc(field))
			}
		}
		p, err := e.run(ctx, docs, want)
		if err != nil {
			return err
		}
		doc := 0
		for i := range group {
			var r Reading
			for field := range fieldsRead(group[i]) {
				r.pairs[field], r.encodings[field], r.shipped[field] = p.pairs[doc], p.encodings[doc], p.shipped[doc]
				doc++
			}
			if err := visit(group[i], &r); err != nil {
				return err
			}
		}
	}
	return nil
}

// pass is what the BERTs make of some texts, one entry for each.
type pass struct {
	pairs              [][]tagger.Pair
	encodings, shipped []bert.Encoding // for APRE, and for statements
}

// run runs each BERT that is needed, once. By default one tagger serves all three ends.
func (e Encoder) run(ctx context.Context, docs []text.Doc, want outputs) (p pass, err error) {
	none := make([]bert.Encoding, len(docs))
	p = pass{make([][]tagger.Pair, len(docs)), none, none}
	switch shared := want.statements && e.shipped == e.tagger; {
	case shared || want.vectors && e.other == nil:
		p.pairs, p.encodings, err = e.tagger.Encode(ctx, docs)
		p.shipped = p.encodings
	case want.pairs:
		p.pairs, err = e.tagger.Tag(ctx, docs)
	}
	if err == nil && want.statements && e.shipped != e.tagger {
		_, p.shipped, err = e.shipped.Encode(ctx, docs)
	}
	if err == nil && want.vectors && e.other != nil {
		p.encodings, err = e.other.Encode(ctx, docs)
	}
	return p, err
}

// groups cuts rows into runs with about groupBytes of text.
func groups(rows []*shard.Row, groupBytes int) iter.Seq[[]*shard.Row] {
	return func(yield func([]*shard.Row) bool) {
		start, size := 0, 0
		for i, row := range rows {
			if size += len(row.Text) + len(row.Title); size >= groupBytes || i == len(rows)-1 {
				if !yield(rows[start : i+1]) {
					return
				}
				start, size = i+1, 0
			}
		}
	}
}

// fieldsRead yields the text, which always has a [CLS] vector, and each other field that is mined.
func fieldsRead(row *shard.Row) iter.Seq[int] {
	return func(yield func(int) bool) {
		for field := range schemas.Fields {
			if (field == schemas.TextField || len(row.Sentences[field]) > 0) && !yield(field) {
				return
			}
		}
	}
}

// Tokens returns a review's token vectors as one sequence, [length, width]: the text's, and then the title's.
func (r *Reading) Tokens() onnx.Tensor {
	all, title := r.encodings[schemas.TextField].Vectors, r.encodings[schemas.TitleField].Vectors
	if title.Floats == nil {
		return all
	}
	return onnx.Floats(slices.Concat(all.Floats, title.Floats), all.Shape[0]+title.Shape[0], all.Shape[1])
}

// Opinions finds each candidate's opinion among the rows of Tokens.
func (r *Reading) Opinions(row *shard.Row) (opinions []apre.Pieces) {
	before := 0
	for field := range schemas.Fields {
		spans := r.encodings[field].Spans
		for _, candidate := range row.Candidates[field] {
			start := sort.Search(len(spans), func(i int) bool { return spans[i].End > candidate.OpinionSpan.Start })
			end := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= candidate.OpinionSpan.End })
			opinions = append(opinions, apre.Pieces{Start: before + start, End: before + end})
		}
		before += len(spans)
	}
	return opinions
}
