package gpu

import (
	"context"
	"slices"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Train fits APRE's towers and heads on a sample of the training ratings.
var Train = workers.Stage[TrainArgs, TrainResult]{Name: "train", Role: workers.GPU, Version: 2, Run: train}

// TrainArgs is the input of Train.
type TrainArgs struct {
	Shards   []schemas.Distilled
	Aspects  int // how many there are
	Width    int // of the token layers
	Settings apre.Settings
	Rules    ratings.Rules
}

// TrainResult is the output of Train. It holds no review's text or id.
type TrainResult struct {
	Network schemas.Value[apre.Network]
	Graphs  map[string]schemas.Blob // as ONNX, by file name
}

func train(ctx context.Context, job *workers.Job, args TrainArgs) (result TrainResult, err error) {
	training, err := args.load(ctx, job)
	if err != nil {
		return result, err
	}
	training.Checkpoints = job
	network, err := training.Train(ctx)
	if err != nil {
		return result, err
	}
	result = TrainResult{Graphs: map[string]schemas.Blob{}}
	for name, model := range network.Models() {
		if result.Graphs[name], err = store.PutBlob(ctx, job.Store, model); err != nil {
			return result, err
		}
	}
	result.Network, err = store.SaveValue(ctx, job.Store, network)
	return result, err
}

// load reads every rating, and the vectors of those reviews that the sample needs.
func (args TrainArgs) load(ctx context.Context, job *workers.Job) (apre.Training, error) {
	training := apre.Training{Settings: args.Settings, Width: args.Width, AspectCount: args.Aspects}
	table, err := job.Table(ctx, args.Shards, args.Rules)
	if err != nil {
		return training, err
	}
	training.Sample = apre.NewSample(table, args.Settings)
	withVectors := slices.DeleteFunc(slices.Clone(args.Shards), func(shard schemas.Distilled) bool { return shard.Vectors == "" })
	err = store.ReadAhead(ctx, withVectors, job.Evidence, func(_ schemas.Distilled, evidence []apre.Evidence) {
		for _, e := range evidence {
			if wanted := training.Sample.Reviews[e.ReviewID]; wanted != nil {
				*wanted = e.Review
			}
		}
	})
	if err != nil {
		return training, err
	}
	training.Runtime, err = job.Runtime(ctx)
	return training, err
}
