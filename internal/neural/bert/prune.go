package bert

import (
	"cmp"
	"slices"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
)

// Neurons go in blocks, to keep the matrices a multiple of the processor's vector width.
const neuronBlock = 16

// Shape is the size of one layer.
type Shape struct{ Heads, Neurons int }

// Shapes returns the size of each layer of weights.
func (m *Model) Shapes(weights graph.Weights) []Shape {
	shapes := make([]Shape, Depth(weights))
	for layer := range shapes {
		rows := func(name string) int { return weights[LayerPrefix(layer)+name+".weight"].Shape[0] }
		shapes[layer] = Shape{rows(combine) / m.headSize(), rows(contract)}
	}
	return shapes
}

func (m *Model) headSize() int { return m.Hidden / m.Heads }

// Cost estimates the time that layers take in int8, with one neuron's time as the unit.
// A head has twice the weights of head size neurons, and attention itself adds a quarter.
func (m *Model) Cost(shapes ...Shape) (cost int) {
	for _, shape := range shapes {
		cost += shape.Heads*m.headSize()*5/2 + shape.Neurons
	}
	return cost
}

// Importance estimates how much the loss would rise without each head and each neuron: it is the Fisher information
// of a gate on that part's output (Kwon et al. 2022). It has a tensor for each layer's heads, and one for its neurons.
type Importance graph.Weights

// Observe adds one batch's gradients to importance.
func (m *Model) Observe(importance Importance, weights graph.Weights, gradient func(name string) onnx.Tensor) {
	for layer := range Depth(weights) {
		for reader, rowsEach := range map[string]int{combine: m.headSize(), contract: 1} {
			name := LayerPrefix(layer) + reader
			weight, grad := weights[name+".weight"].Floats, gradient(name+".weight").Floats
			size := rowsEach * m.Hidden
			if _, ok := importance[name]; !ok {
				importance[name] = onnx.Zeros(len(weight) / size)
			}
			for part := range len(grad) / size {
				slope := vek32.Dot(weight[part*size:][:size], grad[part*size:][:size]) // of the loss, against the gate
				importance[name].Floats[part] += slope * slope
			}
		}
	}
}

// cut is a head or a block of neurons that could be removed.
type cut struct {
	layer int
	shape Shape
	harm  float32 // importance for each unit of cost
}

// Prune removes the heads and neurons that matter least for their cost, until the layers' Cost is within budget.
// Every layer keeps a head and a block of neurons.
func (m *Model) Prune(weights graph.Weights, importance Importance, budget int) {
	shapes := m.Shapes(weights)
	for _, c := range m.cuts(importance, len(shapes)) {
		if m.Cost(shapes...) <= budget {
			break
		}
		shapes[c.layer].Heads -= c.shape.Heads
		shapes[c.layer].Neurons -= c.shape.Neurons
	}
	for layer, shape := range shapes {
		name := LayerPrefix(layer)
		heads, neurons := importance[name+combine].Floats, importance[name+contract].Floats
		kept := channels(greatest(heads, shape.Heads), m.headSize())
		var projected []int
		for third := range 3 { // queries, keys, values
			for _, channel := range kept {
				projected = append(projected, third*len(heads)*m.headSize()+channel)
			}
		}
		keepOutputs(weights, name+project, projected)
		keepInputs(weights, name+combine, kept)

		kept = greatest(neurons, shape.Neurons)
		keepOutputs(weights, name+expand, kept)
		keepInputs(weights, name+contract, kept)
	}
}

// cuts lists every possible cut, the least harmful first.
func (m *Model) cuts(importance Importance, layers int) (cuts []cut) {
	for layer := range layers {
		add := func(reader string, shape Shape, parts int) {
			scores := slices.Sorted(slices.Values(importance[LayerPrefix(layer)+reader].Floats))
			for ; len(scores) >= 2*parts; scores = scores[parts:] {
				cuts = append(cuts, cut{layer, shape, vek32.Sum(scores[:parts]) / float32(m.Cost(shape))})
			}
		}
		add(combine, Shape{Heads: 1}, 1)
		add(contract, Shape{Neurons: neuronBlock}, neuronBlock)
	}
	slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Compare(a.harm, b.harm) })
	return cuts
}

// greatest returns the indices of the count greatest scores, in order of index.
func greatest(scores []float32, count int) []int {
	indices := make([]int, len(scores))
	for i := range indices {
		indices[i] = i
	}
	slices.SortStableFunc(indices, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return slices.Sorted(slices.Values(indices[:count]))
}

func channels(heads []int, size int) (indices []int) {
	for _, head := range heads {
		for i := range size {
			indices = append(indices, head*size+i)
		}
	}
	return indices
}

func keepOutputs(weights graph.Weights, layer string, columns []int) {
	weight := weights[layer+".weight"]
	var kept []float32
	for row := range weight.Shape[0] {
		kept = append(kept, Pick(weight.Row(row), columns)...)
	}
	weights[layer+".weight"] = onnx.Floats(kept, weight.Shape[0], len(columns))
	weights[layer+".bias"] = onnx.Floats(Pick(weights[layer+".bias"].Floats, columns))
}

func keepInputs(weights graph.Weights, layer string, rows []int) {
	weight := weights[layer+".weight"]
	var kept []float32
	for _, row := range rows {
		kept = append(kept, weight.Row(row)...)
	}
	weights[layer+".weight"] = onnx.Floats(kept, len(rows), weight.Shape[1])
}
