package coordinator

import (
	"context"
	"slices"

	"aspectmill/internal/apre"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers/gpu"
)

// encoding is the corpus after its one pass through BERT.
type encoding struct {
	shards  []schemas.Shard              // with the chosen extractor's findings
	vectors []schemas.Rows[apre.Vectors] // by shard; each is empty if no ratings are to be predicted
}

// mine returns the shards with the chosen extractor's findings.
func (r *run) mine() ([]schemas.Shard, error) {
	if !r.Pairs.Extractor.NeedsTagger() {
		return r.parsed()
	}
	encoded, err := r.encoded()
	return encoded.shards, err
}

// encode serves two steps: the tagger's pairs and APRE's vectors come from the same pass.
func (r *run) encode(ctx context.Context) (encoded encoding, err error) {
	adapted, err := r.adapted()
	if err != nil {
		return encoded, err
	}
	encoders, err := r.encoders()
	if err != nil {
		return encoded, err
	}
	if adapted.Layers == "" {
		encoders.APRE = nil
	}
	parsed, err := r.parsed()
	if err != nil {
		return encoded, err
	}
	results, err := each(ctx, r, gpu.Encode, parsed, func(shard schemas.Shard) gpu.EncodeArgs {
		shard.Dead, shard.Copies = nil, nil
		return gpu.EncodeArgs{Shard: shard, Encoders: encoders, Extractor: r.Pairs.Extractor, Layers: adapted.Layers}
	})
	encoded.shards = slices.Clone(parsed)
	for i, result := range results {
		encoded.shards[i].Findings, encoded.vectors = result.Findings, append(encoded.vectors, result.Vectors)
	}
	return encoded, err
}

// storeEncoders puts the run's BERTs where workers can read them.
func (r *run) storeEncoders(ctx context.Context) (encoders gpu.Encoders, err error) {
	if r.Ratings.Encoder != "" && r.wants(RatingsStep) {
		if encoders.APRE, err = r.pretrained(ctx, r.Ratings.Encoder); err != nil || !r.Pairs.Extractor.NeedsTagger() {
			return encoders, err
		}
	}
	weights, info, err := gpu.ReadTagger(r.Tagger)
	if err == nil && weights != nil {
		encoders.Tagger, err = store.PutBlob(ctx, r.Store, weights)
	}
	if err != nil {
		return encoders, err
	}
	encoders.Base, err = r.pretrained(ctx, info.Base)
	return encoders, err
}
