package bert

import (
	"context"

	"aspectmill/internal/onnx"
	"aspectmill/internal/onnx/graph"
	"aspectmill/internal/text"
)

// HiddenOutput is the name under which a Network returns the result of [Model.Forward].
const HiddenOutput = "hidden"

// Network runs a graph built on [Model.Forward] over texts. It is safe for concurrent use.
type Network struct {
	model       *Model
	session     *onnx.Session
	inputs      func([]Window) onnx.Tensors
	batchPieces int
}

// NewNetwork loads a graph whose outputs all have one row for each window.
// inputs is [Model.Batch], or a function that adds to it.
func (m *Model) NewNetwork(rt *onnx.Runtime, model []byte, inputs func([]Window) onnx.Tensors) (*Network, error) {
	session, err := rt.NewSession(model)
	if err != nil {
		return nil, err
	}
	n := &Network{model: m, session: session, inputs: inputs, batchPieces: 256} // the activations fit in a core's cache
	if rt.Device() == onnx.CUDA {
		n.batchPieces = 8192
	}
	return n, nil
}

// Close frees the session, but not the Model.
func (n *Network) Close() error { return n.session.Close() }

// Run returns the outputs for each window.
func (n *Network) Run(ctx context.Context, windows []Window) ([]onnx.Tensors, error) {
	results := make([]onnx.Tensors, len(windows))
	for _, batch := range Batches(windows, n.batchPieces) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		outputs, err := n.session.Run(n.inputs(Pick(windows, batch)))
		if err != nil {
			return nil, err
		}
		for row, index := range batch {
			results[index] = make(onnx.Tensors, len(outputs))
			for name, output := range outputs {
				results[index][name] = onnx.Floats(output.Row(row), output.Shape[1:]...)
			}
		}
	}
	return results, nil
}

// Stream cuts docs into windows of about length pieces, and calls visit with the outputs for each, in the texts' order.
// It holds the outputs of a bounded number of windows, however long the texts are.
func (n *Network) Stream(ctx context.Context, docs []text.Doc, length int, visit func(doc int, window Window, outputs onnx.Tensors)) error {
	const batchesAtOnce = 64 // enough for windows to find others of their length
	var windows []Window
	var owners []int
	pieces := 0
	flush := func() error {
		results, err := n.Run(ctx, windows)
		for i, outputs := range results {
			visit(owners[i], windows[i], outputs)
		}
		windows, owners, pieces = windows[:0], owners[:0], 0
		return err
	}
	for i, doc := range docs {
		for _, window := range n.model.Windows(doc, length) {
			windows, owners = append(windows, window), append(owners, i)
			if pieces += len(window); pieces >= batchesAtOnce*n.batchPieces {
				if err := flush(); err != nil {
					return err
				}
			}
		}
	}
	return flush()
}

// Quantize turns the encoder's layers to int8, with scales that suit the sample. Other weights stay as they are.
func (m *Model) Quantize(rt *onnx.Runtime, weights graph.Weights, sample []Window) error {
	var batches []onnx.Tensors
	for _, batch := range Batches(sample, 512) {
		batches = append(batches, m.Batch(Pick(sample, batch)))
	}
	g := graph.New(weights)
	m.Forward(g, 0)
	ranges, err := g.Calibrate(rt, batches)
	for name, inputs := range ranges {
		weights.Quantize(name, inputs)
	}
	return err
}
