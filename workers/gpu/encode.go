package gpu

import (
	"context"

	"aspectmill/internal/apre"
	"aspectmill/internal/aspe"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/tagger"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Encode makes one pass of BERT over a shard. It gives the tagger's pairs, merged with the rules', and APRE's vectors.
var Encode = workers.Stage[EncodeArgs, EncodeResult]{Name: "encode", Role: workers.GPU, Version: 2, Models: encodeModels, RowForRow: true, Run: encode}

func encodeModels() string { return shippedTagger() + aspe.Digest() }

// EncodeArgs is the input of Encode.
type EncodeArgs struct {
	Shard     schemas.Shard // with no tombstones
	Encoders  Encoders
	Extractor aspe.Extractor
	Layers    schemas.Value[apre.TokenLayers] `json:",omitempty"` // empty when no ratings are to be predicted
}

// EncodeResult is the output of Encode.
type EncodeResult struct {
	Findings schemas.Rows[schemas.Findings]
	Vectors  schemas.Rows[apre.Vectors] `json:",omitempty"` // with a row of Opinions for each candidate in Findings
}

func encode(ctx context.Context, job *workers.Job, args EncodeArgs) (result EncodeResult, err error) {
	encoder, err := args.Encoders.open(ctx, job)
	if err != nil {
		return result, err
	}
	want := outputs{pairs: args.Extractor.NeedsTagger(), vectors: args.Layers != ""}
	var reader *apre.Reader
	if want.vectors {
		if reader, err = openReader(ctx, job, args.Layers); err != nil {
			return result, err
		}
	}
	rows, err := job.Live(ctx, args.Shard)
	if err != nil {
		return result, err
	}

	findings, vectors := make([]schemas.Findings, len(rows)), make([]apre.Vectors, len(rows))
	err = encoder.read(ctx, rows, want, func(row *workers.Row, r *reading) (err error) {
		if findings[row.Index] = r.findings(row, args.Extractor); want.vectors {
			vectors[row.Index], err = reader.Read(r.tokens(), r.opinions(findings[row.Index]))
		}
		return err
	})
	if err == nil && want.vectors {
		result.Vectors, err = store.SaveRows(ctx, job.Store, vectors)
	}
	if err != nil {
		return result, err
	}
	result.Findings, err = store.SaveRows(ctx, job.Store, findings)
	return result, err
}

func openReader(ctx context.Context, job *workers.Job, stored schemas.Value[apre.TokenLayers]) (*apre.Reader, error) {
	return workers.Cached(job, "token layers", stored, func() (*apre.Reader, error) {
		layers, err := store.LoadValue(ctx, job.Store, stored)
		if err != nil {
			return nil, err
		}
		rt, err := job.Runtime(ctx)
		if err != nil {
			return nil, err
		}
		return apre.NewReader(rt, layers)
	})
}

// findings joins the rules' candidates and the tagger's pairs.
func (r *reading) findings(row *workers.Row, extractor aspe.Extractor) (findings schemas.Findings) {
	for field, pairs := range r.pairs {
		findings.Candidates[field] = aspe.Combine(row.Doc(field), row.Candidates[field], Tagged(pairs), extractor)
	}
	return findings
}

// Tagged returns the tagger's pairs as ASPE takes them.
func Tagged(pairs []tagger.Pair) []aspe.Tagged {
	tagged := make([]aspe.Tagged, len(pairs))
	for i, pair := range pairs {
		p := pair.Polarity
		tagged[i] = aspe.Tagged{
			Aspect: pair.Aspect, Opinion: pair.Opinion, Score: pair.Probability,
			Polarity: aspe.Polarity(p.String()), Certainty: max(p.Positive, p.Negative, p.Neutral),
		}
	}
	return tagged
}

// NewTag returns Encode's work on pairs for rows that are in no store, or nil if the extractor needs none.
// The tagger's weights are in the file at path, or shipped if that is empty.
func NewTag(ctx context.Context, device onnx.Device, path string, extractor aspe.Extractor) (func(context.Context, []workers.Row) error, error) {
	if !extractor.NeedsTagger() {
		return nil, nil
	}
	weights, _, err := ReadTagger(path)
	if err != nil {
		return nil, err
	}
	rt, err := onnx.Open(ctx, device)
	if err != nil {
		return nil, err
	}
	loaded, err := tagger.Open(ctx, rt, tagger.Options{Weights: weights})
	return func(ctx context.Context, rows []workers.Row) error {
		return encoder{tagger: loaded, device: rt.Device()}.read(ctx, rows, outputs{pairs: true}, func(row *workers.Row, r *reading) error {
			row.Findings = r.findings(row, extractor)
			return nil
		})
	}, err
}
