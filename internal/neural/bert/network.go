package bert

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
)

// HiddenOutput is the name under which a Network returns the result of [Model.Forward].
const HiddenOutput = "hidden"

// Design defines a network on top of [Model.Forward].
type Design struct {
	Weights graph.Weights
	Outputs func(*graph.Graph) graph.Outputs // each is [windows, pieces, a fixed width or pieces again]
	Inputs  func([]Window) onnx.Tensors      // [Model.Batch], or a function that adds to it
}

// Network runs a Design over windows. It is safe for concurrent use.
type Network struct {
	model   *Model
	session *onnx.Session
	inputs  func([]Window) onnx.Tensors
	widths  map[string]int // of each output
	form    form
	warning sync.Once
}

// NewNetwork loads a design in the form that suits the device. It may change the design's weights.
func (m *Model) NewNetwork(ctx context.Context, rt *onnx.Runtime, design Design) (*Network, error) {
	if rt.Device() != onnx.CPU {
		return m.newCardNetwork(ctx, rt, design)
	}
	return m.load(rt, design, processor)
}

// form says how a design is written for a device, and how windows are grouped there.
type form struct {
	newGraph   func(graph.Weights) *graph.Graph
	write      func(*graph.Graph, graph.Outputs) []byte
	lengthStep int // so many neighbouring lengths share a batch
	pieces     int // in a batch, padding included
}

// On the processor nothing is padded, and a batch's activations fit in a core's cache.
var processor = form{newGraph: graph.New, write: (*graph.Graph).Model, lengthStep: 1, pieces: 384}

// TextAtOnce is how many bytes of text to encode in one call: enough to fill the device's batches, and no more,
// since its token vectors take 400 times as much.
func TextAtOnce(device onnx.Device) int {
	if device == onnx.CPU {
		return 128 << 10
	}
	return 384 << 10
}

func (m *Model) load(rt *onnx.Runtime, design Design, f form) (*Network, error) {
	g := f.newGraph(design.Weights)
	outputs := design.Outputs(g)
	session, err := rt.NewSession(f.write(g, outputs))
	if err != nil {
		return nil, err
	}
	n := &Network{model: m, session: session, inputs: design.Inputs, widths: map[string]int{}, form: f}
	for name, output := range outputs {
		n.widths[name] = output.Dim(-1)
	}
	return n, nil
}

// Close frees the session, but not the Model.
func (n *Network) Close() error { return n.session.Close() }

// Visit calls visit with the outputs for each window, [pieces, width], which are valid only during the call.
// On the processor it goes by the windows' length, and then by their index.
func (n *Network) Visit(ctx context.Context, windows []Window, visit func(index int, outputs onnx.Tensors)) error {
	defer runtime.KeepAlive(n.model) // whose mapping the inputs point into
	outputs, view, budget := onnx.Tensors{}, onnx.Tensors{}, n.form.pieces
	for length, group := range byLength(windows, n.form.lengthStep) {
		for len(group) > 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
			batch := group[:len(group)/batchCount(len(group), length, budget)]
			err := n.run(Pick(windows, batch), outputs)
			if errors.Is(err, onnx.ErrOutOfMemory) && len(batch) > 1 {
				budget = len(batch) / 2 * length // for this call only: others may have held the memory
				n.warning.Do(func() { slog.WarnContext(ctx, "out of memory: going on with smaller batches", "error", err) })
				continue
			}
			if err != nil {
				return err
			}
			for row, index := range batch {
				for name, output := range outputs {
					pieces, width := len(windows[index]), output.Shape[2]
					view[name] = onnx.Floats(output.Row(row)[:pieces*width], pieces, width)
				}
				visit(index, view)
			}
			group = group[len(batch):]
		}
	}
	return nil
}

// run computes a batch into the memory that outputs has from the batch before, which is still in the cache.
func (n *Network) run(batch []Window, outputs onnx.Tensors) error {
	length := Longest(batch)
	for name, width := range n.widths {
		if width == graph.Any {
			width = length
		}
		size := len(batch) * length * width
		outputs[name] = onnx.Floats(slices.Grow(outputs[name].Floats[:0], size)[:size], len(batch), length, width)
	}
	return n.session.RunInto(n.inputs(batch), outputs)
}

// Run returns a copy of the outputs for each window.
func (n *Network) Run(ctx context.Context, windows []Window) ([]onnx.Tensors, error) {
	results := make([]onnx.Tensors, len(windows))
	return results, n.Visit(ctx, windows, func(index int, outputs onnx.Tensors) {
		results[index] = make(onnx.Tensors, len(outputs))
		for name, output := range outputs {
			results[index][name] = output.Clone()
		}
	})
}

// Quantize turns the encoder's layers to int8, with scales that suit the sample. Other weights stay as they are.
func (m *Model) Quantize(rt *onnx.Runtime, weights graph.Weights, sample []Window) error {
	defer runtime.KeepAlive(m)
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
