package ratings

import (
	"context"

	"aspectmill/internal/apre"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
	"aspectmill/steps/shard"
	"aspectmill/workers"
)

// trainStage fits APRE's towers and heads on a sample of the training ratings.
var trainStage = workers.Stage[trainArgs, trainedHeads]{
	Name: "ratings.train-heads", Role: workers.GPU, Version: 1 + apre.Version,
	Reads: []workers.AnyColumn{shard.Facts, shard.TextStars, shard.Pairs, shard.Vectors}, Run: train,
}

type trainArgs struct {
	plan.Input
	Known    schemas.Value[knownAspects]
	Width    int // of the token layers
	Settings apre.Settings
	Rules    ratings.Rules
}

// trainedHeads holds no review's text or id.
type trainedHeads struct {
	Network schemas.Value[apre.Network]
	Trusted bool                    // whether a channel earned any weight. If none did, nothing later reads the vectors
	Graphs  map[string]schemas.Blob // as ONNX, by file name
}

func train(ctx context.Context, job *workers.Job, args trainArgs) (result trainedHeads, err error) {
	training, _, err := args.load(ctx, job)
	if err != nil {
		return result, err
	}
	training.Checkpoints = job
	network, err := training.Train(ctx)
	if err != nil {
		return result, err
	}
	result = trainedHeads{Trusted: network.Trusted(), Graphs: map[string]schemas.Blob{}}
	for name, model := range network.Models() {
		if result.Graphs[name], err = store.PutBlob(ctx, job.Store, model); err != nil {
			return result, err
		}
	}
	result.Network, err = store.SaveValue(ctx, job.Store, network)
	return result, err
}

// load reads every rating and then, if the task was given vectors, those of the reviews that the sample needs.
func (args trainArgs) load(ctx context.Context, job *workers.Job) (training apre.Training, known knownAspects, err error) {
	if known, err = store.LoadValue(ctx, job.Store, args.Known); err != nil {
		return training, known, err
	}
	table, err := loadTable(ctx, job, workers.Only(args.Shards, shard.Facts, shard.TextStars), args.Rules)
	if err != nil {
		return training, known, err
	}
	training = apre.Training{Settings: args.Settings, Width: args.Width, AspectCount: len(known.Names), Sample: apre.NewSample(table, args.Settings)}
	if args.Shards[0].Columns[shard.Vectors.Name()] != "" {
		err = shard.Each(ctx, job, workers.Only(args.Shards, shard.Facts, shard.Pairs, shard.Vectors), func(row *shard.Row) {
			if wanted := training.Sample.Reviews[row.ReviewID]; wanted != nil {
				*wanted = apre.NewReview(row.Vectors, known.opinions(row))
			}
		})
	}
	if err == nil {
		training.Runtime, err = job.Runtime(ctx)
	}
	return training, known, err
}
