package statements

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aspectmill/internal/neural/hub"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
)

// The pieces in a batch.
const (
	unlabelledBatch = 4096
	labelledBatch   = 2048
)

// Train returns a model's file.
func Train(ctx context.Context, rt *onnx.Runtime, recipe Recipe) (file []byte, err error) {
	teachers, err := openTeachers(ctx, rt, recipe.Cache)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, teachers.close()) }()
	vocabulary, err := os.ReadFile(filepath.Join(teachers.encoder.Dir, hub.VocabularyFile))
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(recipe.Seed, 0))
	course, err := teachers.prepare(ctx, recipe, vocabulary, random)
	if err != nil {
		return nil, err
	}
	weights := course.firstWeights(teachers.tagger.Hidden(), random)
	if err := course.learn(ctx, rt, weights, recipe.Epochs, random); err != nil {
		return nil, err
	}
	return marshal(weights, vocabulary, teachers.tagger.Digest)
}

func (c course) firstWeights(taggerWidth int, random *rand.Rand) graph.Weights {
	w := graph.Weights{tableName: c.firstTable(), reasonsName: onnx.Floats(slices.Concat(c.reasons...), len(c.reasons), Dimensions)}
	w.AddLinear(random, phraseLayer, 3*pieceWidth, phraseWidth)
	w.AddLinear(random, gistLayer, pieceWidth+2*phraseWidth, gistWidth)
	w.AddLinear(random, toneLayer, gistWidth, 1)
	w.AddLinear(random, cueLayer, taggerWidth, cueWidth)
	w.AddLinear(random, judgeLayer, gistWidth+2*cueWidth, judgeWidth)
	w.AddLinear(random, classLayer, judgeWidth, int(classCount))
	w.AddLinear(random, guessLayer, gistWidth, int(classCount))
	// The vector starts as the mean of the pieces, which is a fair sentence vector already.
	project := onnx.Zeros(pieceWidth+gistWidth, Dimensions)
	for i := range Dimensions {
		project.Row(i)[i] = 1
	}
	w[vectorLayer+".weight"], w[vectorLayer+".bias"] = project, onnx.Zeros(Dimensions)
	return w
}

// step is a batch, and whether its labels are used.
type step struct {
	batch    []example
	labelled bool
}

// steps lays out the whole training. The labels wait out the first pass, in which the table changes most.
func (c course) steps(epochs int, random *rand.Rand) (all []step) {
	for epoch := range epochs {
		var steps []step
		for _, batch := range batches(slices.Concat(c.unlabelled, c.words[len(c.words)*epoch/epochs:len(c.words)*(epoch+1)/epochs]), unlabelledBatch, random) {
			steps = append(steps, step{batch, false})
		}
		for range min(epoch, 2) {
			for _, batch := range batches(c.labelled, labelledBatch, random) {
				steps = append(steps, step{batch, true})
			}
		}
		random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		all = append(all, steps...)
	}
	return all
}

// learn changes weights in place. Batches with labels have a graph and a trainer of their own, on the same weights.
func (c course) learn(ctx context.Context, rt *onnx.Runtime, weights graph.Weights, epochs int, random *rand.Rand) (err error) {
	steps, taken := c.steps(epochs, random), 0
	newTrainer := func(loss *graph.Value, tableRate float32) (*graph.Trainer, error) {
		return graph.NewTrainer(rt, loss.Scale(0.01), graph.Training{
			Tune: func(name string) graph.Tuning {
				if name == tableName {
					return graph.Tuning{Rate: tableRate}
				}
				if strings.HasSuffix(name, ".weight") {
					return graph.Tuning{Rate: 2e-3, Decay: 0.05}
				}
				return graph.Tuning{Rate: 2e-3}
			},
			Schedule: func(own int) float32 { return min(1, float32(own+1)/20) * (1 - float32(taken)/float32(len(steps))) },
			ClipNorm: 5, Seed: random.Uint64(),
		})
	}
	imitate, err := newTrainer(forward(graph.NewTraining(weights), 0).imitationLoss(), 0.02)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, imitate.Close()) }()
	taggerWidth := weights[cueLayer+".weight"].Shape[0]
	out := forward(graph.NewTraining(weights), 0.1)
	follow, err := newTrainer(out.imitationLoss().Scale(0.5).Add(out.kindLoss(taggerWidth)).Add(out.reasonLoss()), 0.008)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, follow.Close()) }()

	for ; taken < len(steps) && err == nil && ctx.Err() == nil; taken++ {
		if s := steps[taken]; s.labelled {
			_, err = follow.Step(addLabels(inputs(s.batch, 0.08, random), s.batch, taggerWidth, len(c.reasons)))
		} else {
			_, err = imitate.Step(inputs(s.batch, 0, random))
		}
		if taken%500 == 0 {
			slog.InfoContext(ctx, "training", "step", taken, "of", len(steps))
		}
	}
	return errors.Join(err, ctx.Err())
}
