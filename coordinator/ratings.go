package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"aspectmill/coordinator/dispatch"
	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
	"aspectmill/schemas"
	"aspectmill/workers"
	"aspectmill/workers/cpu"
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

// modelFolder is where a run publishes APRE's graphs.
const modelFolder = "model/"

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
	trained, dealt, err := r.train(ctx, adapted)
	if err != nil {
		return err
	}
	r.addFile(modelFolder+"tokens.onnx", adapted.Graph)
	for name, blob := range trained.Graphs {
		r.addFile(modelFolder+name, blob)
	}

	var figures schemas.Ratings
	var served schemas.Value[schemas.Served]
	var placeholders []string
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		figures, err = r.evaluate(ctx, adapted, trained, dealt)
		return err
	})
	group.Go(func() (err error) {
		served, placeholders, err = r.profile(ctx, trained, dealt)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	figures.TokenCurve, figures.Placeholders, figures.Served = adapted.Curve, placeholders, served
	r.record(func(m *schemas.Manifest) { m.Ratings = &figures })
	return nil
}

// dealing is every shard's ratings and evidence, on a list of aspects.
type dealing struct {
	aspects  []string
	ratings  []schemas.Rows[ratings.Rating]
	evidence [2][][]schemas.Rows[apre.Evidence] // by side, partition and shard
}

// train returns the towers and heads, and the corpus on the aspects that they know.
func (r *run) train(ctx context.Context, adapted gpu.AdaptResult) (trained gpu.TrainResult, dealt *dealing, err error) {
	settings := []any{gpu.Train.Info(), adapted.Layers, r.Ratings.Network, r.Ratings.Rules, r.Pairs}
	trained, err = keep(r, "rating heads", settings, untilGrown, func() (trained gpu.TrainResult, err error) {
		fitted, err := r.aspects()
		if err != nil {
			return trained, err
		}
		model, err := fitted.Model.Load(ctx, r.Store)
		if err != nil {
			return trained, err
		}
		aspects := workers.TopAspects(model, r.Ratings.Network.Aspects)
		slices.Sort(aspects) // so that their numbers do not hang on close counts
		if dealt, err = r.deal(ctx, aspects); err != nil {
			return trained, err
		}
		return one(ctx, r, gpu.Train, r.trainArgs(dealt))
	})
	if err == nil && dealt == nil {
		dealt, err = r.deal(ctx, trained.Aspects)
	}
	return trained, dealt, err
}

func (r *run) deal(ctx context.Context, aspects []string) (*dealing, error) {
	encoded, err := r.encoded()
	if err != nil {
		return nil, err
	}
	fitted, err := r.aspects()
	if err != nil {
		return nil, err
	}
	args := make([]cpu.DealArgs, len(encoded.shards))
	for i, shard := range encoded.shards {
		shard.Copies = nil
		args[i] = cpu.DealArgs{Shard: shard, Vectors: encoded.vectors[i], Model: fitted.Model, Aspects: aspects, Partitions: r.partitions()}
	}
	results, err := dispatch.All(ctx, r.Dispatcher, cpu.Deal, args)
	g := &dealing{aspects: aspects}
	for _, side := range ratings.Sides {
		g.evidence[side] = make([][]schemas.Rows[apre.Evidence], r.partitions())
	}
	for _, result := range results {
		g.ratings = append(g.ratings, result.Ratings)
		for side, partitions := range result.Evidence {
			for p, blob := range partitions {
				g.evidence[side][p] = append(g.evidence[side][p], blob)
			}
		}
	}
	return g, err
}

func (r *run) trainArgs(g *dealing) gpu.TrainArgs {
	return gpu.TrainArgs{
		Ratings: g.ratings, Evidence: slices.Concat(g.evidence[ratings.Item]...), Aspects: g.aspects,
		Width: r.Ratings.Tokens.Width, Settings: r.Ratings.Network, Rules: r.Ratings.Rules,
	}
}

func (r *run) evaluate(ctx context.Context, adapted gpu.AdaptResult, trained gpu.TrainResult, g *dealing) (schemas.Ratings, error) {
	result, err := one(ctx, r, gpu.Evaluate, gpu.EvaluateArgs{TrainArgs: r.trainArgs(g), Network: trained.Network, Ablate: r.Ratings.Ablate})
	if err != nil {
		return result.Figures, err
	}
	r.addParts(result.Predictions)
	if !r.Ratings.EndToEnd {
		return result.Figures, nil
	}
	encoded, _ := r.encoded() // deal has had these three
	fitted, _ := r.aspects()
	encoders, _ := r.encoders()
	score, err := one(ctx, r, gpu.EndToEnd, gpu.EndToEndArgs{TrainArgs: r.trainArgs(g), Shards: encoded.shards, Model: fitted.Model, Encoders: encoders, Layers: adapted.Layers})
	result.Figures.Variants = append(result.Figures.Variants, score)
	return result.Figures, err
}

// profile makes what is served, from every review: the split has done its job.
func (r *run) profile(ctx context.Context, trained gpu.TrainResult, g *dealing) (_ schemas.Value[schemas.Served], placeholders []string, err error) {
	n := r.partitions()
	biases, err := one(ctx, r, cpu.Biases, cpu.BiasesArgs{Ratings: g.ratings, Rules: r.Ratings.Rules, Targets: r.Ratings.Network.Targets, Partitions: n})
	if err != nil {
		return "", nil, err
	}
	effects, err := r.effects()
	if err != nil {
		return "", nil, err
	}
	var args []gpu.ProfileArgs
	for _, side := range ratings.Sides {
		for p := range n {
			args = append(args, gpu.ProfileArgs{
				Side: side, Partitions: n, Evidence: g.evidence[side][p], Biases: biases.Biases[side][p],
				Aspects: g.aspects, Network: trained.Network, Base: biases.Base, Effects: effects, Placeholders: biases.Placeholders,
			})
		}
	}
	partitions, err := dispatch.All(ctx, r.Dispatcher, gpu.Profile, args)
	if err != nil {
		return "", nil, err
	}
	network, err := trained.Network.Load(ctx, r.Store)
	if err != nil {
		return "", nil, err
	}
	served := schemas.Served{Model: serve.Model{Aspects: g.aspects, Base: biases.Base, Heads: network.Heads()}}
	for _, side := range ratings.Sides {
		for b := range n * gpu.BucketsInPartition {
			served.Buckets[side] = append(served.Buckets[side], partitions[int(side)*n+b%n][b/n])
		}
	}
	index, err := schemas.SaveValue(ctx, r.Store, served)
	return index, biases.Placeholders, err
}
