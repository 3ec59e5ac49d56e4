package statements

import (
	"context"
	"slices"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/nlp/text"
)

// The inputs and outputs of the graph for many clauses, which lie end to end.
const (
	neighboursInput = "clauses.neighbours" // [pieces, 3]: each piece between its neighbours
	pieceGroups     = "clauses.pieces"
	rowsInput       = "clauses.rows" // [tokens]: which of the encoder's rows they are
	tokenGroups     = "clauses.tokens"

	oddsOutput    = "odds"    // [clauses, classCount]
	drawnOutput   = "drawn"   // [clauses, Dimensions]
	clarityOutput = "clarity" // [clauses, 1]
)

// weighAll is [Model.weigh] in a graph, up to withClarity.
func weighAll(tokens *graph.Value) graph.Outputs {
	g := tokens.Graph()
	ids := g.IntInput(neighboursInput, graph.Any, 3)
	windows := g.Param(tableName).Gather(ids).Cast(onnx.Float32).Mul(g.Param(scalesName).Gather(ids).Unsqueeze(-1))
	words := readWords(windows.Reshape(graph.Keep, 3*pieceWidth), g.Groups(pieceGroups), 0)
	drawn, clarity := drawAll(words.vector)
	return graph.Outputs{oddsOutput: words.classify(tokens, g.Groups(tokenGroups), 0), drawnOutput: drawn, clarityOutput: clarity}.Narrow(drawnOutput)
}

// Text is a parsed document, with its tagger's encoding of it and any sections that are on a side.
type Text struct {
	text.Doc
	Encoding bert.Encoding
	Sections []Section
}

// A question is a clause as the graph takes it.
type question struct {
	pieces     []int32
	text       int
	start, end int // its rows in that text's encoding
}

// batch is some texts on their way through the graph.
type batch struct {
	*Model
	texts     []Text
	clauses   [][]clause
	questions []question

	odds, drawn, clarity []float32 // the answers so far
}

func (m *Model) newBatch(texts []Text) *batch {
	b := &batch{Model: m, texts: texts}
	for i, t := range texts {
		b.clauses = append(b.clauses, clauses(t.Doc))
		for _, c := range b.clauses[i] {
			start, end := rowsIn(t.Encoding, c.Span)
			b.questions = append(b.questions, question{m.pieces(t.Text, c.Span), i, start, end})
		}
	}
	return b
}

// spare ends every batch, so that no tensor is empty, and no real clause meets a kernel that is only for one row.
var spare = question{pieces: []int32{padding}, end: 1}

// ask adds the graph's inputs, but for the tokens.
func ask(inputs onnx.Tensors, questions []question) {
	pieces, tokens, total := make([]int, len(questions)), make([]int, len(questions)), 0
	for i, q := range questions {
		pieces[i], tokens[i], total = len(q.pieces), q.end-q.start, total+len(q.pieces)
	}
	neighbours := make([]int64, 3*total) // full of padding
	rest := neighbours
	for _, q := range questions {
		for i, id := range q.pieces {
			if rest[1] = int64(id); i > 0 {
				rest[0] = int64(q.pieces[i-1])
			}
			if i+1 < len(q.pieces) {
				rest[2] = int64(q.pieces[i+1])
			}
			rest = rest[3:]
		}
	}
	inputs[neighboursInput] = onnx.Ints(neighbours, total, 3)
	graph.SetGroups(inputs, pieceGroups, pieces)
	graph.SetGroups(inputs, tokenGroups, tokens)
}

// note keeps the answers to the next questions, without the spare's.
func (b *batch) note(outputs onnx.Tensors) {
	count := outputs[clarityOutput].Shape[0] - 1
	b.odds = append(b.odds, outputs[oddsOutput].Floats[:count*int(classCount)]...)
	b.drawn = append(b.drawn, outputs[drawnOutput].Floats[:count*Dimensions]...)
	b.clarity = append(b.clarity, outputs[clarityOutput].Floats[:count]...)
}

// statements returns each text's, once every question has its answer.
func (b *batch) statements() [][]Statement {
	found, i := make([][]Statement, len(b.texts)), -1
	for index, t := range b.texts {
		found[index] = b.settle(t.Doc, b.clauses[index], t.Sections, func(clause) ([]float32, Vector, float32) {
			i++
			return withClarity(b.odds[i*int(classCount):][:classCount], b.clarity[i]), NewVector(b.drawn[i*Dimensions:][:Dimensions]), b.clarity[i]
		})
	}
	return found
}

// Head returns the network for the shipped tagger's graph.
func (m *Model) Head() graph.Head {
	return graph.Head{Weights: m.weights, Outputs: func(tokens *graph.Value) graph.Outputs {
		return weighAll(tokens.Gather(tokens.Graph().IntInput(rowsInput, graph.Any)))
	}}
}

// Ask adds the inputs of Head for the texts of a batch, whose encodings need no vectors.
// It returns a function that reads each text's statements from the outputs.
func (m *Model) Ask(inputs onnx.Tensors, texts []Text) func(outputs onnx.Tensors) [][]Statement {
	b, firsts := m.newBatch(texts), make([]int, len(texts)+1)
	for i, t := range texts {
		firsts[i+1] = firsts[i] + len(t.Encoding.Spans)
	}
	questions, rows := append(b.questions, spare), make([]int64, 0, firsts[len(texts)])
	for _, q := range questions {
		for row := q.start; row < q.end; row++ {
			rows = append(rows, int64(firsts[q.text]+row))
		}
	}
	inputs[rowsInput] = onnx.Ints(rows)
	ask(inputs, questions)
	return func(outputs onnx.Tensors) [][]Statement {
		b.note(outputs)
		return b.statements()
	}
}

// Finder runs the model on ONNX Runtime, where it is several times as fast as in plain Go. It is safe for concurrent use.
type Finder struct {
	*onnx.Session
	model *Model
}

// NewFinder loads the model.
func (m *Model) NewFinder(rt *onnx.Runtime) (*Finder, error) {
	g := graph.New(m.weights)
	session, err := rt.NewSession(g.Model(weighAll(g.Input(tokensInput, graph.Any, m.cue.in))))
	return &Finder{session, m}, err
}

// clausesAtOnce keeps a batch's activations in a core's cache.
const clausesAtOnce = 24

// Find returns each text's statements in order. The encodings are the shipped tagger's.
func (f *Finder) Find(ctx context.Context, texts []Text) ([][]Statement, error) {
	b, width := f.model.newBatch(texts), f.model.cue.in
	var tokens []float32
	for questions := range slices.Chunk(b.questions, clausesAtOnce) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		questions, tokens = append(questions, spare), tokens[:0]
		for _, q := range questions {
			tokens = append(tokens, texts[q.text].Encoding.Vectors.Floats[q.start*width:q.end*width]...)
		}
		inputs := onnx.Tensors{tokensInput: onnx.Floats(tokens, len(tokens)/width, width)}
		ask(inputs, questions)
		outputs, err := f.Run(inputs)
		if err != nil {
			return nil, err
		}
		b.note(outputs)
	}
	return b.statements(), nil
}
