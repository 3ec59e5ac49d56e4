package apre

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
)

// Example is a training review's token vectors beside its own stars.
type Example struct {
	Tokens Halves // [length, d_e], [CLS] first
	Stars  float32
}

// ExampleTokens is the most of a review that an example holds, so that long reviews do not use up the sample.
const ExampleTokens = 256

// NewExample keeps the start of a review's token vectors, [length, d_e].
func NewExample(tokens onnx.Tensor, stars float32) Example {
	return Example{firstTokens(tokens, ExampleTokens), stars}
}

func firstTokens(tokens onnx.Tensor, most int) Halves {
	return ToHalves(tokens.Floats[:min(tokens.Shape[0], most)*tokens.Shape[1]])
}

// Adapt trains the token layers to tell a review's stars from its text. A tenth of the examples says when to stop.
// With under ten, as in a corpus with no English, the layers stay untrained.
func Adapt(ctx context.Context, rt *onnx.Runtime, examples []Example, encoderWidth int, settings TokenSettings, checkpoints Checkpoints) (_ TokenLayers, err error) {
	var meanStars float32
	for _, example := range examples {
		meanStars += example.Stars / float32(len(examples))
	}
	layers := TokenLayers{Weights: newTokenWeights(encoderWidth, settings, meanStars)}
	held := len(examples) / 10
	if held == 0 {
		return layers, nil
	}
	validation, training := byLength(examples[:held]), byLength(examples[held:])

	g := graph.NewTraining(layers.Weights)
	loss := encodeTokens(g, "").stars.Sub(g.Input("target", graph.Any, 1)).Square().MeanAll()
	trainer, err := graph.NewTrainer(rt, loss, graph.Training{
		Tune:     func(string) graph.Tuning { return graph.Tuning{Rate: 0.001, Decay: 0.1} },
		Schedule: func(step int) float32 { return 1 / (1 + float32(step)/float32(2*len(training))) },
		ClipNorm: 5,
	})
	if err != nil {
		return TokenLayers{}, err
	}
	defer func() { err = errors.Join(err, trainer.Close()) }()

	feeder := &tokenFeeder{layers: layers}
	layers.Weights, layers.Curve, err = trainingLoop[[]Example]{
		trainer: trainer, weights: layers.Weights, epochs: 10, patience: 2, checkpoints: checkpoints,
		batches: func(*rand.Rand) [][]Example { return slices.Clone(training) },
		feed:    func(batch []Example, _ *rand.Rand) onnx.Tensors { return feeder.examples(batch) },
		validate: func() (mse float64, err error) {
			err = feeder.run(rt, validation, func(example Example, stars float32, _ []float32) {
				mse += float64((stars-example.Stars)*(stars-example.Stars)) / float64(held)
			})
			return mse, err
		},
	}.run(ctx)
	if err != nil {
		return TokenLayers{}, err
	}
	return layers, layers.standardise(rt, validation)
}

// byLength cuts examples into batches of like length, so that little of a batch is padding.
func byLength(examples []Example) [][]Example {
	const batch = 16
	sorted := slices.Clone(examples)
	slices.SortStableFunc(sorted, func(a, b Example) int { return cmp.Compare(len(a.Tokens), len(b.Tokens)) })
	return slices.Collect(slices.Chunk(sorted, batch))
}

// standardise centres the review vector, so that an owner with no reviews looks like the average one.
func (l TokenLayers) standardise(rt *onnx.Runtime, batches [][]Example) error {
	columns := make([][]float64, 4*l.Width())
	err := (&tokenFeeder{layers: l}).run(rt, batches, func(_ Example, _ float32, review []float32) {
		for j, x := range review {
			columns[j] = append(columns[j], float64(x))
		}
	})
	for j, column := range columns {
		mean, deviation := stat.PopMeanStdDev(column, nil)
		l.Weights["review.mean"].Floats[j], l.Weights["review.scale"].Floats[j] = float32(mean), float32(1/(deviation+0.05))
	}
	return err
}

// tokenFeeder lays reviews out for the token layers. Each batch overwrites the last.
type tokenFeeder struct {
	layers TokenLayers
	buffer []float32
}

func (f *tokenFeeder) reviews(prefix string, reviews []Halves) onnx.Tensors {
	width, lengths := f.layers.encoderWidth(), make([]int, len(reviews))
	for i, tokens := range reviews {
		lengths[i] = tokens.Len() / width
	}
	longest := slices.Max(lengths)
	f.buffer = f.buffer[:0]
	for i, tokens := range reviews {
		f.buffer = append(tokens.AppendTo(f.buffer), make([]float32, (longest-lengths[i])*width)...)
	}
	inputs := tokenLayout(prefix, lengths, longest, f.layers.kernel())
	inputs[prefix+"tokens"] = onnx.Floats(f.buffer, len(reviews), longest, width)
	return inputs
}

func (f *tokenFeeder) examples(batch []Example) onnx.Tensors {
	reviews, target := make([]Halves, len(batch)), onnx.Zeros(len(batch), 1)
	for i, example := range batch {
		reviews[i], target.Floats[i] = example.Tokens, example.Stars
	}
	inputs := f.reviews("", reviews)
	inputs["target"] = target
	return inputs
}

// run shows visit what the layers, as they now stand, make of each example.
func (f *tokenFeeder) run(rt *onnx.Runtime, batches [][]Example, visit func(example Example, stars float32, review []float32)) (err error) {
	session, err := rt.NewSession(f.layers.Model())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	for _, batch := range batches {
		out, err := session.Run(f.examples(batch))
		if err != nil {
			return err
		}
		for i, example := range batch {
			visit(example, out["stars"].Floats[i], out["review"].Row(i))
		}
	}
	return nil
}
