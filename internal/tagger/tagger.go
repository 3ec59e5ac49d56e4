// Package tagger finds aspects, opinions, the links between them and their polarity in one pass of a small BERT.
//
// It follows SDRN (Chen et al. 2020): one channel tags spans and another relates pairs of pieces. heads.go defines
// the network, decode.go reads pairs from its outputs, and train.go learns it from labelled reviews and a teacher.
package tagger

import (
	"cmp"
	"context"
	"errors"

	"aspectmill/internal/bert"
	"aspectmill/internal/onnx"
	"aspectmill/internal/onnx/graph"
	"aspectmill/internal/text"
)

const (
	// Floor is the least probability of a pair that is returned. Pairs under Threshold are for callers with more evidence.
	Floor = 0.1
	// Threshold is the probability from which a pair is worth keeping on the tagger's word alone.
	Threshold = 0.4

	// windowLength is how many pieces of neighbouring sentences are read together. Attention's cost grows with it.
	windowLength = 64
)

// Pair is an opinion on an aspect.
type Pair struct {
	Aspect      text.Span // empty for the item itself
	Opinion     text.Span
	Polarity    Polarity // after negation
	Probability float32  // that a labeller would mark this pair
}

// Polarity holds the probability of each polarity.
type Polarity struct{ Positive, Negative, Neutral float32 }

// String names the likeliest polarity.
func (p Polarity) String() string {
	switch max(p.Positive, p.Negative, p.Neutral) {
	case p.Positive:
		return "positive"
	case p.Negative:
		return "negative"
	default:
		return "neutral"
	}
}

// Options choose a Tagger. The zero value is the shipped one.
type Options struct {
	Weights []byte // a file that Train wrote
	Encoder string // a folder with the weights' base model, for a machine that cannot fetch it by name
}

// Tagger is a loaded model. It is safe for concurrent use.
type Tagger struct {
	Info
	base    *bert.Model
	network *bert.Network
}

// Open loads a tagger. It takes the vocabulary and embeddings from its base model, which it downloads if need be.
func Open(ctx context.Context, rt *onnx.Runtime, options Options) (*Tagger, error) {
	weights, info, err := unmarshal(options.Weights)
	if err != nil {
		return nil, err
	}
	base, err := info.openBase(ctx, cmp.Or(options.Encoder, info.Base))
	if err != nil {
		return nil, err
	}
	if rt.Device() == onnx.CUDA { // the int8 operators exist only for the processor
		weights.Dequantize()
	}
	g := graph.New(weights)
	network, err := base.NewNetwork(rt, g.Model(forward(g, base, 0).probabilities()), func(windows []bert.Window) onnx.Tensors {
		return inputs(base, windows)
	})
	if err != nil {
		return nil, errors.Join(err, base.Close())
	}
	return &Tagger{info, base, network}, nil
}

// Close frees the tagger. No call may be running.
func (t *Tagger) Close() error { return errors.Join(t.network.Close(), t.base.Close()) }

// Hidden returns the length of the vectors that Encode gives.
func (t *Tagger) Hidden() int { return t.base.Hidden }

// Tag returns each document's pairs, in the order of their opinions. It reads only the text and the sentences' spans.
func (t *Tagger) Tag(ctx context.Context, docs []text.Doc) ([][]Pair, error) {
	pairs := make([][]Pair, len(docs))
	return pairs, t.network.Stream(ctx, docs, windowLength, func(doc int, window bert.Window, outputs onnx.Tensors) {
		pairs[doc] = append(pairs[doc], decode(window, outputs)...)
	})
}

// Encode is Tag, and also returns the encoder's vectors from the same pass.
func (t *Tagger) Encode(ctx context.Context, docs []text.Doc) ([][]Pair, []bert.Encoding, error) {
	pairs, encodings := make([][]Pair, len(docs)), make([]bert.Encoding, len(docs))
	return pairs, encodings, t.network.Stream(ctx, docs, windowLength, func(doc int, window bert.Window, outputs onnx.Tensors) {
		pairs[doc] = append(pairs[doc], decode(window, outputs)...)
		encodings[doc].Add(window, outputs[bert.HiddenOutput])
	})
}
