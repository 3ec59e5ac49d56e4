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

	"aspectmill/internal/neural/bert"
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
	teachers, err := openTeachers(ctx, rt, recipe.Cache, recipe.Multilingual)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, teachers.close()) }()
	vocabulary, err := os.ReadFile(filepath.Join(teachers.encoder.Dir, teachers.encoder.Files.Vocabulary()))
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
	return course.finish(weights, vocabulary, teachers.tagger.Digest)
}

// finish returns the model's file, with each known reason in the middle of its clauses.
func (c course) finish(weights graph.Weights, vocabulary []byte, taggerDigest string) ([]byte, error) {
	if _, english := weights[tableName]; !english { // other languages are drawn to the same places as English
		weights[reasonsName] = onnx.Floats(Shipped().reasons, len(Shipped().reasons)/Dimensions, Dimensions)
		return marshal(weights, nil, taggerDigest)
	}
	draft, err := marshal(weights, vocabulary, taggerDigest)
	if err != nil {
		return nil, err
	}
	m, err := Load(draft)
	if err != nil {
		return nil, err
	}
	weights[reasonsName] = c.reasonCentres(func(e example) []float32 { return m.direction(m.read(e.pieces)) })
	return marshal(weights, vocabulary, taggerDigest)
}

func (c course) firstWeights(taggerWidth int, random *rand.Rand) graph.Weights {
	w := graph.Weights{reasonsName: c.reasonCentres(func(e example) []float32 { return e.target })}
	meaningWidth, gistWidth := len(c.labelled[0].meaning), gistWidth
	multilingual := meaningWidth > 0
	if multilingual {
		gistWidth *= 3 // it has no table to learn in
		w.AddLinear(random, gistLayer, meaningWidth, gistWidth)
	} else {
		w[tableName] = c.firstTable()
		w.AddLinear(random, phraseLayer, 3*pieceWidth, phraseWidth)
		w.AddLinear(random, gistLayer, pieceWidth+2*phraseWidth, gistWidth)
	}
	w.AddLinear(random, toneLayer, gistWidth, 1)
	w.AddLinear(random, cueLayer, taggerWidth, cueWidth)
	w.AddLinear(random, judgeLayer, gistWidth+2*cueWidth, judgeWidth)
	w.AddLinear(random, classLayer, judgeWidth, int(classCount))
	w.AddLinear(random, guessLayer, gistWidth, int(classCount))
	if multilingual {
		w.AddLinear(random, vectorLayer, meaningWidth+gistWidth, Dimensions)
		return w
	}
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

// steps lays out the whole training: first the passes over the unlabelled clauses, and then twice as many rounds that are
// mostly labels. A little unlabelled text in those keeps what the labels do not cover from being forgotten.
func (c course) steps(epochs int, random *rand.Rand) (all []step) {
	round := func(unlabelled, labelled []example) {
		var steps []step
		for _, batch := range batches(unlabelled, unlabelledBatch, random) {
			steps = append(steps, step{batch, false})
		}
		for _, batch := range batches(c.goods.swap(labelled, random), labelledBatch, random) {
			steps = append(steps, step{batch, true})
		}
		random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		all = append(all, steps...)
	}
	// Reasons take more passes to learn than kinds, so they come round again without their kinds.
	var reasoned []example
	for _, e := range c.labelled {
		if e.reason > 0 {
			reasoned = append(reasoned, example{pieces: e.pieces, meaning: e.meaning, target: e.target, reason: e.reason})
		}
	}
	unlabelled := slices.Concat(c.unlabelled, c.words)
	for range epochs {
		round(unlabelled, reasoned)
	}
	for range 2 * epochs {
		round(bert.Pick(unlabelled, random.Perm(len(unlabelled))[:len(unlabelled)/10]), slices.Concat(c.labelled, reasoned))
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
	follow, err := newTrainer(out.imitationLoss().Scale(0.3).Add(out.kindLoss(taggerWidth)).Add(out.reasonLoss()), 0.015)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, follow.Close()) }()

	for ; taken < len(steps) && err == nil && ctx.Err() == nil; taken++ {
		if s := steps[taken]; s.labelled {
			_, err = follow.Step(c.addLabels(inputs(s.batch, 0.12, random), s.batch, taggerWidth))
		} else {
			_, err = imitate.Step(inputs(s.batch, 0, random))
		}
		if taken%500 == 0 {
			slog.InfoContext(ctx, "training", "step", taken, "of", len(steps))
		}
	}
	return errors.Join(err, ctx.Err())
}
