package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
	"aspectmill/workers/cpu"
	"aspectmill/workers/dispatch"
	"aspectmill/workers/gpu"
)

// RatingSettings shape the ratings step.
type RatingSettings struct {
	Encoder string             `json:"encoder,omitempty"` // a BERT's name or folder; empty for the tagger's own
	Tokens  apre.TokenSettings `json:"tokens"`
	Network apre.Settings      `json:"network"`
	ratings.Rules
	// These two add rows to the manifest's figures, and change nothing that is served.
	Ablate   bool `json:"ablate,omitempty"`
	EndToEnd bool `json:"end_to_end,omitempty"`
}

var defaultRatingSettings = RatingSettings{Tokens: apre.DefaultTokenSettings, Network: apre.DefaultSettings}

// unfit says why a corpus allows no model of ratings.
type unfit string

func (reason unfit) Error() string { return string(reason) }

// adapt returns APRE's token layers, or none if no ratings are to be predicted.
func (r *run) adapt(ctx context.Context) (adapted gpu.AdaptResult, err error) {
	if !r.wants(RatingsStep) {
		return adapted, nil
	}
	if r.corpus.Rated < ratings.Fewest {
		return adapted, r.skip(RatingsStep, fmt.Sprintf("%d reviews have a user, an item and a rating, and it takes %d", r.corpus.Rated, ratings.Fewest))
	}
	if r.Ratings.EndToEnd && r.corpus.Rated > gpu.EndToEndReviews {
		return adapted, schemas.InputError{Err: fmt.Errorf("--end-to-end holds token vectors in memory, so it takes %d ratings at most, not %d", gpu.EndToEndReviews, r.corpus.Rated)}
	}
	args := gpu.AdaptArgs{Settings: r.Ratings.Tokens, Rules: r.Ratings.Rules}
	if args.Encoders, err = r.encoders(); err != nil {
		return adapted, err
	}
	settings := []any{gpu.Adapt.Info(), args, r.splitDependsOn()}
	adapted, err = keep(r, "token layers", settings, untilRetrain, func() (gpu.AdaptResult, error) {
		for _, shard := range r.corpus.Catalog.Shards {
			args.Shards = append(args.Shards, schemas.Shard{Reviews: shard.Reviews, Dead: shard.Dead})
		}
		adapted, err := one(ctx, r, gpu.Adapt, args)
		if adapted.Unfit != "" {
			err = unfit(adapted.Unfit)
		}
		return adapted, err
	})
	if reason, ok := errors.AsType[unfit](err); ok {
		return adapted, r.skip(RatingsStep, string(reason))
	}
	return adapted, err
}

// splitDependsOn is the corpus itself if the split is by time, since new reviews then move old ones between its parts.
func (r *run) splitDependsOn() []schemas.SealedShard {
	if r.Ratings.ByTime {
		return r.corpus.Catalog.Shards
	}
	return nil
}

// ratings publishes the predictions table, APRE's graphs, and the profiles that predict, explain and recommend read.
func (r *run) ratings(ctx context.Context) error {
	adapted, err := r.adapted()
	if err != nil || adapted.Layers == "" {
		return err
	}
	model, err := r.train(ctx, adapted)
	if err != nil {
		return err
	}
	r.addFile(schemas.ModelFolder+"tokens.onnx", adapted.Graph)
	for name, blob := range model.Graphs {
		r.addFile(schemas.ModelFolder+name, blob)
	}

	var figures schemas.Ratings
	var placeholders []string
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		figures, err = r.evaluate(ctx, adapted, model)
		return err
	})
	group.Go(func() (err error) {
		placeholders, err = r.serve(ctx, model)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	figures.TokenCurve, figures.Placeholders = adapted.Curve, placeholders
	r.record(func(m *schemas.Manifest) { m.Ratings = &figures })
	return nil
}

// ratingModel is the towers and heads, with the corpus on the aspects that they know. Later runs keep its exported fields.
type ratingModel struct {
	gpu.TrainResult
	Known schemas.Value[workers.KnownAspects]

	network apre.Network
	aspects []string
	shards  []schemas.Distilled
}

// served returns the shards as predictions need them: without their vectors, if no channel earned any trust.
func (m ratingModel) served() []schemas.Distilled {
	shards := slices.Clone(m.shards)
	if !m.network.Trusted() {
		for i := range shards {
			shards[i].Vectors = ""
		}
	}
	return shards
}

func (r *run) train(ctx context.Context, adapted gpu.AdaptResult) (model ratingModel, err error) {
	settings := []any{gpu.Train.Info(), adapted.Layers, r.Ratings.Network, r.Ratings.Rules, r.Pairs}
	model, err = keep(r, "rating heads", settings, untilGrown, func() (model ratingModel, err error) {
		if model.Known, err = r.chooseAspects(ctx); err != nil {
			return model, err
		}
		if err := r.distil(ctx, &model); err != nil {
			return model, err
		}
		model.TrainResult, err = one(ctx, r, gpu.Train, r.trainArgs(model))
		return model, err
	})
	if err == nil && model.shards == nil {
		err = r.distil(ctx, &model)
	}
	if err == nil {
		model.network, err = store.LoadValue(ctx, r.Store, model.Network)
	}
	return model, err
}

func (r *run) chooseAspects(ctx context.Context) (schemas.Value[workers.KnownAspects], error) {
	fitted, err := r.aspects()
	if err != nil {
		return "", err
	}
	model, err := store.LoadValue(ctx, r.Store, fitted.Model)
	if err != nil {
		return "", err
	}
	return store.SaveValue(ctx, r.Store, workers.NewKnownAspects(model, r.Ratings.Network.Aspects))
}

// distil gives the model its aspects and shards.
func (r *run) distil(ctx context.Context, model *ratingModel) error {
	encoded, err := r.encoded()
	if err != nil {
		return err
	}
	known, err := store.LoadValue(ctx, r.Store, model.Known)
	if err != nil {
		return err
	}
	args := make([]cpu.DistilArgs, len(encoded.shards))
	for i, shard := range encoded.shards {
		shard.Dead, shard.Copies = nil, nil
		args[i] = cpu.DistilArgs{Shard: shard, Vectors: encoded.vectors[i], Aspects: model.Known}
	}
	results, err := dispatch.All(ctx, r.Dispatcher, cpu.Distil, args)
	model.aspects = known.Names
	for i, result := range results {
		model.shards = append(model.shards, schemas.Distilled{Ratings: result.Ratings, Remarks: result.Remarks, Vectors: encoded.vectors[i], Dead: encoded.shards[i].Dead})
	}
	return err
}

func (r *run) trainArgs(model ratingModel) gpu.TrainArgs {
	return gpu.TrainArgs{Shards: model.shards, Aspects: len(model.aspects), Width: r.Ratings.Tokens.Width, Settings: r.Ratings.Network, Rules: r.Ratings.Rules}
}

func (r *run) evaluate(ctx context.Context, adapted gpu.AdaptResult, model ratingModel) (schemas.Ratings, error) {
	args := gpu.EvaluateArgs{TrainArgs: r.trainArgs(model), Network: model.Network, Ablate: r.Ratings.Ablate}
	if !args.Ablate {
		args.Shards = model.served()
	}
	result, err := one(ctx, r, gpu.Evaluate, args)
	if err != nil {
		return result.Figures, err
	}
	r.addParts(result.Predictions)
	if !r.Ratings.EndToEnd {
		return result.Figures, nil
	}
	encoded, _ := r.encoded() // distil has had both
	encoders, _ := r.encoders()
	score, err := one(ctx, r, gpu.EndToEnd, gpu.EndToEndArgs{TrainArgs: r.trainArgs(model), Texts: encoded.shards, Known: model.Known, Encoders: encoders, Layers: adapted.Layers})
	result.Figures.Variants = append(result.Figures.Variants, score)
	return result.Figures, err
}
