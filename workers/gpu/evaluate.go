package gpu

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/baseline"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages that score APRE on held-out ratings.
var (
	// Evaluate scores a trained network beside the mean and tuned biases, and writes the predictions table.
	Evaluate = workers.Stage[EvaluateArgs, EvaluateResult]{Name: "evaluate", Role: workers.GPU, Version: 2, Run: evaluate}
	// EndToEnd trains every layer together, as the paper does, and scores that.
	EndToEnd = workers.Stage[EndToEndArgs, baseline.Score]{Name: "end-to-end", Role: workers.GPU, Version: 2, Models: shippedTagger, Run: endToEnd}
)

// EvaluateArgs is the input of Evaluate.
type EvaluateArgs struct {
	TrainArgs
	Network schemas.Value[apre.Network]
	Ablate  bool `json:",omitempty"` // also score matrix factorisation, and APRE with parts left out
}

// EvaluateResult is the output of Evaluate.
type EvaluateResult struct {
	Figures     schemas.Ratings
	Predictions schemas.Part
}

func evaluate(ctx context.Context, job *workers.Job, args EvaluateArgs) (result EvaluateResult, err error) {
	network, err := store.LoadValue(ctx, job.Store, args.Network)
	if err != nil {
		return result, err
	}
	training, err := args.load(ctx, job)
	if err != nil {
		return result, err
	}
	e, err := training.Evaluate(network)
	if err != nil {
		return result, err
	}
	sample := training.Sample
	result.Figures = schemas.Ratings{
		Training: len(sample.Training), Validation: len(sample.Validation), Test: len(sample.Test),
		Mean: e.Mean, Biases: e.Biases, APRE: e.APRE, Trust: network.Trust, Curve: network.Curve,
	}
	if args.Ablate {
		if result.Figures.Variants, err = training.Ablate(ctx, network); err != nil {
			return result, err
		}
	}
	result.Predictions, err = store.SavePart(ctx, job.Store, schemas.Predictions, predictionRows(sample, e.Predict))
	return result, err
}

func predictionRows(sample *apre.Sample, predict baseline.Predictor) []schemas.Prediction {
	round := func(stars float64) float64 { return math.Round(stars*1e5) / 1e5 } // float32 holds no more
	var rows []schemas.Prediction
	for split, held := range map[string][]*ratings.Row{"validation": sample.Validation, "test": sample.Test} {
		for _, row := range held {
			rows = append(rows, schemas.Prediction{
				ReviewID: row.ReviewID, UserID: row.User, ItemID: row.Item, Split: split,
				Rating: round(float64(row.Stars)), Predicted: round(sample.Table.Scale.Clamp(predict(row))),
			})
		}
	}
	slices.SortFunc(rows, func(a, b schemas.Prediction) int { return strings.Compare(a.ReviewID, b.ReviewID) })
	return rows
}

// EndToEndArgs is the input of EndToEnd.
type EndToEndArgs struct {
	TrainArgs
	Texts    []schemas.Shard
	Known    schemas.Value[workers.KnownAspects]
	Encoders Encoders
	Layers   schemas.Value[apre.TokenLayers]
}

// EndToEndReviews is the most reviews that EndToEnd takes. It holds their token vectors, up to 77 kB each.
const EndToEndReviews = 30_000

func endToEnd(ctx context.Context, job *workers.Job, args EndToEndArgs) (score baseline.Score, err error) {
	training, err := args.load(ctx, job)
	if err != nil {
		return score, err
	}
	layers, err := store.LoadValue(ctx, job.Store, args.Layers)
	if err != nil {
		return score, err
	}
	texts, err := args.texts(ctx, job, training.Sample)
	if err != nil {
		return score, fmt.Errorf("encode the sample again: %w", err)
	}
	return training.TrainEndToEnd(ctx, layers, texts)
}

func (args EndToEndArgs) texts(ctx context.Context, job *workers.Job, sample *apre.Sample) (map[*apre.Review]apre.Text, error) {
	known, err := store.LoadValue(ctx, job.Store, args.Known)
	if err != nil {
		return nil, err
	}
	encoder, err := args.Encoders.open(ctx, job)
	if err != nil {
		return nil, err
	}
	texts, aspects := map[*apre.Review]apre.Text{}, workers.NewAspectIndex(known.Names)
	for _, shard := range args.Texts {
		rows, err := job.Live(ctx, shard)
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, func(row workers.Row) bool { return sample.Reviews[row.ReviewID] == nil })
		model := known.ModelFor(rows)
		err = encoder.read(ctx, rows, outputs{vectors: true}, func(row *workers.Row, r *reading) error {
			var opinions []apre.Opinion
			for pair := range aspects.Pairs(model, row) {
				opinions = append(opinions, pair.Opinion())
			}
			texts[sample.Reviews[row.ReviewID]] = apre.NewText(r.tokens(), r.opinions(row.Findings), opinions)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}
