// Package bert is the BERT encoder (Devlin et al. 2019): its WordPiece tokenizer, its pretrained weights, and its
// layers as a graph, which serves training and inference alike.
//
// A text is read in windows that end where sentences do. Only windows of one length share a batch, so nothing is
// padded or masked, and a window's result does not depend on its batch mates.
package bert

import (
	"fmt"
	"math"

	"aspectmill/internal/onnx/graph"
)

// embeddingsInput is the graph's input: see [Model.Batch].
const embeddingsInput = "embeddings"

// The names of the weights. Those of a layer stand after its [LayerPrefix].
const (
	embeddingsNorm = "embeddings.norm"

	project       = "project" // [hidden, 3 * heads * head size]: queries, keys and values
	combine       = "combine" // [heads * head size, hidden]
	attentionNorm = "attention_norm"
	expand        = "expand"   // [hidden, neurons]
	contract      = "contract" // [neurons, hidden]
	outputNorm    = "output_norm"
)

// LayerPrefix starts the name of each weight of a layer, counted from 0.
func LayerPrefix(layer int) string { return fmt.Sprintf("layer.%d.", layer) }

// Depth returns how many layers the weights hold.
func Depth(weights graph.Weights) int {
	for layer := 0; ; layer++ {
		if _, ok := weights[LayerPrefix(layer)+project+".weight"]; !ok {
			return layer
		}
	}
}

// Forward adds the encoder to g, and returns each piece's vector: [windows, pieces, hidden].
// The weights decide how many layers there are, and how many heads and neurons each has.
func (m *Model) Forward(g *graph.Graph, dropout float32) *graph.Value {
	embeddings := g.Input(embeddingsInput, graph.Any, graph.Any, m.Hidden)

	// With only two axes, ONNX Runtime keeps Add and LayerNorm apart: its fused kernel is five times slower.
	x := embeddings.Flatten().LayerNorm(embeddingsNorm, m.Epsilon).Dropout(dropout) // [windows * pieces, hidden]
	for layer := range Depth(g.Weights()) {
		name := LayerPrefix(layer)
		attended := m.attend(x.Linear(name + project).Unflatten(embeddings)).Flatten().Linear(name + combine)
		x = x.Add(attended.Dropout(dropout)).LayerNorm(name+attentionNorm, m.Epsilon)

		transformed := x.Linear(name + expand).Gelu().Linear(name + contract)
		x = x.Add(transformed.Dropout(dropout)).LayerNorm(name+outputNorm, m.Epsilon)
	}
	return x.Unflatten(embeddings)
}

// attend is scaled dot-product attention, from [windows, pieces, 3 * heads * size] to [windows, pieces, heads * size].
func (m *Model) attend(projected *graph.Value) *graph.Value {
	size := m.Hidden / m.Heads
	heads := projected.Dim(-1) / (3 * size)
	split := projected.Reshape(graph.Keep, graph.Keep, 3*heads, size).Transpose(0, 2, 1, 3)
	query := split.Slice(1, 0, heads) // [windows, heads, pieces, size]
	key := split.Slice(1, heads, 2*heads)
	value := split.Slice(1, 2*heads, 3*heads)

	attention := query.MatMul(key.T()).Scale(float32(1 / math.Sqrt(float64(size)))).Softmax() // [windows, heads, pieces, pieces]
	return attention.MatMul(value).Transpose(0, 2, 1, 3).Reshape(graph.Keep, graph.Keep, heads*size)
}
