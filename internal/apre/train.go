package apre

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"aspectmill/internal/apre/baseline"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
)

// Training fits towers and heads to what the biases leave of a sample's ratings.
type Training struct {
	Settings
	Runtime     *onnx.Runtime
	Sample      *Sample
	Width       int // of the token layers
	AspectCount int
	Checkpoints Checkpoints
}

// bothChannels is the whole model. The paper's ablations set one of the two to zero.
var bothChannels = Channels{Explicit: 1, Implicit: 1}

// Train returns the network that did best on validation, trusted as far as it proved itself there.
func (t Training) Train(ctx context.Context) (Network, error) {
	return t.train(ctx, t.Untrained(), stored{t}, bothChannels)
}

// Untrained returns a network that leaves every prediction to the biases.
func (t Training) Untrained() Network { return newNetwork(t.Width, max(t.AspectCount, 1), t.Settings) }

// source is where the towers get their reviews' vectors.
type source interface {
	tower(*graph.Graph, ratings.Side) profiles
	inputs(ratings.Side, [][]*Review) onnx.Tensors
}

// stored reads what frozen token layers left.
type stored struct{ Training }

func (stored) tower(g *graph.Graph, side ratings.Side) profiles { return storedTower(g, side) }

func (s stored) inputs(side ratings.Side, histories [][]*Review) onnx.Tensors {
	return towerInputs(side, histories, s.Width, max(s.AspectCount, 1))
}

// forward returns each channel's part of a batch's ratings, [pairs, 1].
func forward(g *graph.Graph, from source, dropout float32) (implicit, explicit *graph.Value) {
	var sides [2]profiles
	for _, side := range ratings.Sides {
		all, owner := from.tower(g, side), g.IntInput(side.String(), graph.Any)
		sides[side] = profiles{all.implicit.Gather(owner), all.explicit.Gather(owner)}
	}
	implicit, contributions := heads(sides[ratings.User], sides[ratings.Item], dropout)
	return implicit, contributions.Sum(-1)
}

func (b batch) inputs(from source) onnx.Tensors {
	inputs := onnx.Tensors{}
	for _, side := range ratings.Sides {
		maps.Copy(inputs, from.inputs(side, b.histories[side]))
		inputs[side.String()] = onnx.Ints(b.owner[side])
	}
	return inputs
}

func (t Training) train(ctx context.Context, network Network, from source, channels Channels) (_ Network, err error) {
	g := graph.NewTraining(network.Weights)
	implicit, explicit := forward(g, from, t.Dropout)
	miss := implicit.Scale(channels.Implicit).Add(explicit.Scale(channels.Explicit)).Sub(g.Input("residual", graph.Any, 1))
	size := t.batchSize()
	stepsInEpoch := max(len(t.Sample.Training)/size, 1)
	trainer, err := graph.NewTrainer(t.Runtime, miss.Square().Mul(g.Input("weight", graph.Any, 1)).MeanAll(), graph.Training{
		Tune:     t.tune,
		Schedule: func(step int) float32 { return 1 / (1 + float32(step)/float32(10*stepsInEpoch)) },
		ClipNorm: 5,
	})
	if err != nil {
		return network, err
	}
	defer func() { err = errors.Join(err, trainer.Close()) }()

	network.Weights, network.Curve, err = trainingLoop[[]*ratings.Row]{
		trainer: trainer, weights: network.Weights, epochs: t.Epochs, patience: 3, checkpoints: t.Checkpoints,
		batches: func(random *rand.Rand) [][]*ratings.Row { return t.Sample.epoch(size, random) },
		feed:    func(targets []*ratings.Row, random *rand.Rand) onnx.Tensors { return t.feed(from, targets, random) },
		validate: func() (float64, error) {
			outputs, err := t.outputs(network, from, t.Sample.Validation)
			return baseline.MSE(t.Sample.Table.Scale, t.Sample.Validation, t.predictor(outputs, channels)), err
		},
	}.run(ctx)
	if err != nil {
		return network, err
	}
	outputs, err := t.outputs(network, from, t.Sample.Validation)
	network.Trust = t.trust(outputs)
	return network, err
}

// batchSize keeps a batch a small share of the targets, since its reviews are hidden from all its profiles.
func (t Training) batchSize() int {
	if t.Batch > 0 {
		return t.Batch
	}
	return min(max(len(t.Sample.Training)/100, 8), 1024)
}

func (t Training) tune(name string) graph.Tuning {
	switch name {
	case "review.mean", "review.scale":
		return graph.Tuning{}
	case "user.first_im", "item.first_im", "user.w_im", "item.w_im", "adapter.weight", "convolution.weight":
		// These have many inputs, each of which Adam moves at the full rate: they would overfit before the rest had learnt.
		return graph.Tuning{Rate: t.Rate / 10, Decay: t.Decay}
	default:
		return graph.Tuning{Rate: t.Rate, Decay: t.Decay}
	}
}

func (t Training) feed(from source, targets []*ratings.Row, random *rand.Rand) onnx.Tensors {
	inputs := t.Sample.trainingBatch(targets, t.History, random).inputs(from)
	residual, weight := onnx.Zeros(len(targets), 1), onnx.Zeros(len(targets), 1)
	for i, row := range targets {
		residual.Floats[i], weight.Floats[i] = t.Sample.residuals[row], row.Weight
	}
	inputs["residual"], inputs["weight"] = residual, weight
	return inputs
}

// outputs returns what each channel adds to the biases on held-out rows.
func (t Training) outputs(network Network, from source, rows []*ratings.Row) (_ map[*ratings.Row]Channels, err error) {
	g := graph.New(network.Weights)
	implicit, explicit := forward(g, from, 0)
	session, err := t.Runtime.NewSession(g.Model(graph.Outputs{"implicit": implicit, "explicit": explicit}))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	// In order of item, a batch pools few items' reviews.
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b *ratings.Row) int { return int(a.Owner[ratings.Item] - b.Owner[ratings.Item]) })
	outputs := make(map[*ratings.Row]Channels, len(rows))
	for targets := range slices.Chunk(rows, t.batchSize()) {
		out, err := session.Run(t.Sample.heldOutBatch(targets).inputs(from))
		if err != nil {
			return nil, err
		}
		for i, row := range targets {
			outputs[row] = Channels{Explicit: out["explicit"].Floats[i], Implicit: out["implicit"].Floats[i]}
		}
	}
	return outputs, nil
}

func (t Training) predictor(outputs map[*ratings.Row]Channels, trust Channels) baseline.Predictor {
	return func(row *ratings.Row) float64 {
		return t.Sample.biases.Row(row) + float64(trust.Explicit*outputs[row].Explicit+trust.Implicit*outputs[row].Implicit)
	}
}
