package bert

import (
	"context"
	"errors"
	"strings"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/onnx"
	"aspectmill/internal/onnx/graph"
	"aspectmill/internal/text"
)

// Options choose an Encoder. The zero value is all of the default model, in float32.
type Options struct {
	Name   string // on the hub, or a folder
	Layers int    // use only the first so many
	Int8   bool   // faster on the processor and a little less exact; ignored under CUDA
}

// Encoder is a pretrained BERT as its makers left it. It is safe for concurrent use.
type Encoder struct {
	*Model
	network *Network
}

// NewEncoder loads a model, after downloading it if need be.
func NewEncoder(ctx context.Context, rt *onnx.Runtime, options Options) (_ *Encoder, err error) {
	m, err := Open(ctx, options.Name)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, m.Close())
		}
	}()
	weights, err := m.Weights(options.Layers)
	if err != nil {
		return nil, err
	}
	if options.Int8 && rt.Device() == onnx.CPU {
		var sample []Window
		for line := range strings.Lines(calibrationText) {
			sample = append(sample, m.Windows(oneSentence(line), MaxWindow)...)
		}
		if err := m.Quantize(rt, weights, sample); err != nil {
			return nil, err
		}
	}
	g := graph.New(weights)
	network, err := m.NewNetwork(rt, g.Model(graph.Outputs{HiddenOutput: m.Forward(g, 0)}), m.Batch)
	if err != nil {
		return nil, err
	}
	return &Encoder{m, network}, nil
}

// calibrationText sets the int8 scales. It is fixed, so that no result depends on the rest of a user's corpus.
const calibrationText = `Great!
food
The waiter was rude, and we waited 45 minutes for two cold, overpriced pizzas.
I've had this tablet since March 2019: the screen's sharp but the battery doesn't last (about 3 hours)...
Lovely hotel near the station; our room was small yet spotless. Would we stay again? Yes - "absolutely"!
pours hazy amber thin head, smell citrus hop caramel malt, bitter finish
DO NOT BUY. It broke after a week and customer service never answered my e-mails about the $30 refund.
My daughter loves these books, they fit in her backpack and the strings on her ukulele stay in tune`

func oneSentence(s string) text.Doc {
	return text.Doc{Text: s, Sentences: []text.Sentence{{Span: text.Span{End: int32(len(s))}}}}
}

// Close frees the encoder. No call may be running.
func (e *Encoder) Close() error { return errors.Join(e.network.Close(), e.Model.Close()) }

// Encoding is a vector for each piece of a text. Row 0 has an empty span: it is [CLS], averaged over the text's windows.
type Encoding struct {
	Spans   []text.Span
	Vectors onnx.Tensor // [len(Spans), hidden]
	windows int
}

// Add appends a window, given its [HiddenOutput].
func (e *Encoding) Add(window Window, hidden onnx.Tensor) {
	width := hidden.Shape[1]
	vectors := e.Vectors.Floats
	if e.windows++; e.windows == 1 {
		e.Spans, vectors = []text.Span{{}}, make([]float32, width, len(hidden.Floats))
	}
	for i, x := range hidden.Row(0) {
		vectors[i] += (x - vectors[i]) / float32(e.windows)
	}
	for _, piece := range window[1 : len(window)-1] {
		e.Spans = append(e.Spans, piece.Span)
	}
	e.Vectors = onnx.Floats(append(vectors, hidden.Floats[width:len(hidden.Floats)-width]...), len(e.Spans), width)
}

// Encode covers each document whole. It reads only their text and their sentences' spans.
func (e *Encoder) Encode(ctx context.Context, docs []text.Doc) ([]Encoding, error) {
	encodings := make([]Encoding, len(docs))
	return encodings, e.network.Stream(ctx, docs, MaxWindow, func(doc int, window Window, outputs onnx.Tensors) {
		encodings[doc].Add(window, outputs[HiddenOutput])
	})
}

// Embed returns a vector of length 1 for each sentence: the mean over its pieces, as sentence-transformers takes it.
func (e *Encoder) Embed(ctx context.Context, sentences []string) ([][]float32, error) {
	docs, vectors := make([]text.Doc, len(sentences)), make([][]float32, len(sentences))
	for i, sentence := range sentences {
		docs[i], vectors[i] = oneSentence(sentence), make([]float32, e.Hidden)
	}
	err := e.network.Stream(ctx, docs, MaxWindow, func(doc int, window Window, outputs onnx.Tensors) {
		for piece := range window {
			vek32.Add_Inplace(vectors[doc], outputs[HiddenOutput].Row(piece))
		}
	})
	if err != nil {
		return nil, err
	}
	for _, vector := range vectors {
		vek32.DivNumber_Inplace(vector, vek32.Norm(vector))
	}
	return vectors, nil
}
