package gpu

import (
	"context"
	"slices"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/reviews"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Adapt trains APRE's token layers on a sample of the training reviews. It needs no parses, so it runs beside Parse.
var Adapt = workers.Stage[AdaptArgs, AdaptResult]{Name: "adapt", Role: workers.GPU, Version: 2, Models: shippedTagger, Run: adapt}

// AdaptArgs is the input of Adapt.
type AdaptArgs struct {
	Shards   []schemas.Shard
	Encoders Encoders
	Settings apre.TokenSettings
	Rules    ratings.Rules
}

// AdaptResult is the output of Adapt.
type AdaptResult struct {
	Unfit  string `json:",omitempty"` // why the corpus allows no model of ratings; then nothing else is set
	Layers schemas.Value[apre.TokenLayers]
	Graph  schemas.Blob // the layers as ONNX
	Curve  apre.Curve
}

func adapt(ctx context.Context, job *workers.Job, args AdaptArgs) (result AdaptResult, err error) {
	table, err := splitShards(ctx, job, args.Shards, args.Rules)
	if err != nil {
		return result, err
	}
	if result.Unfit = table.Shortage(); result.Unfit != "" {
		return result, nil
	}
	sample, err := drawTrainingReviews(ctx, job, args.Shards, table, args.Settings.Sample)
	if err != nil {
		return result, err
	}
	if len(sample) < apre.FewestExamples {
		return AdaptResult{Unfit: "too few of the rated reviews are in English"}, nil
	}
	encoder, err := args.Encoders.open(ctx, job)
	if err != nil {
		return result, err
	}
	var examples []apre.Example
	err = encoder.read(ctx, sample, outputs{vectors: true}, func(row *workers.Row, r *reading) error {
		examples = append(examples, apre.NewExample(r.tokens(), float32(*row.Rating)))
		return nil
	})
	if err != nil {
		return result, err
	}

	rt, err := job.Runtime(ctx)
	if err != nil {
		return result, err
	}
	layers, err := apre.Adapt(ctx, rt, examples, encoder.width(), args.Settings, job)
	if err != nil {
		return result, err
	}
	if result.Graph, err = store.PutBlob(ctx, job.Store, layers.Model()); err != nil {
		return result, err
	}
	result.Curve = layers.Curve
	result.Layers, err = store.SaveValue(ctx, job.Store, layers)
	return result, err
}

func splitShards(ctx context.Context, job *workers.Job, shards []schemas.Shard, rules ratings.Rules) (*ratings.Table, error) {
	var all []ratings.Rating
	err := store.ReadAhead(ctx, shards, job.Live, func(_ schemas.Shard, rows []workers.Row) {
		for _, row := range rows {
			if rating, ok := workers.Rating(row.Review); ok {
				all = append(all, rating)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return ratings.NewTable(all, rules), nil
}

// drawTrainingReviews returns English training reviews with about that many tokens, each cut to an example's length.
func drawTrainingReviews(ctx context.Context, job *workers.Job, shards []schemas.Shard, table *ratings.Table, tokens int) ([]workers.Row, error) {
	const bytesPerToken, shortest = 4, 32 // a short review still costs a row of every batch
	training := map[string]bool{}
	for _, row := range table.Known(ratings.Training) {
		training[row.ReviewID] = true
	}
	sample, err := workers.Sample(ctx, job, shards, tokens, func(row *workers.Row) (workers.Row, int) {
		if !training[row.ReviewID] || !text.English(row.Title+"\n"+row.Text) {
			return *row, 0
		}
		return *row, min(max((len(row.Title)+len(row.Text))/bytesPerToken, shortest), apre.ExampleTokens)
	})
	for i := range sample {
		row := &sample[i]
		row.Sentences[schemas.TextField] = slices.DeleteFunc(text.Segment(row.Text).Sentences, func(s text.Sentence) bool {
			return s.Start > apre.ExampleTokens*(bytesPerToken+1)
		})
		if reviews.TitleAdds(row.Title, row.Text) {
			row.Sentences[schemas.TitleField] = text.Segment(row.Title).Sentences
		}
	}
	return sample, err
}
