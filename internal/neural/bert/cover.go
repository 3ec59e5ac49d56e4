package bert

import (
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/nlp/text"
)

// Cover is the windows of some documents, in order, and where each belongs.
type Cover struct {
	Windows []Window
	Docs    []int // the document of each window

	rows  []int // where each window's pieces start in its document's Encoding
	sizes []docSize
}

type docSize struct{ windows, rows int }

// Cover cuts documents into windows of about length pieces. It reads only their text and their sentences' spans.
func (t *Tokenizer) Cover(docs []text.Doc, length int) Cover {
	c := Cover{sizes: make([]docSize, len(docs))}
	for doc := range docs {
		windows, row := t.Windows(docs[doc], length), 1
		for _, window := range windows {
			c.Windows, c.Docs, c.rows = append(c.Windows, window), append(c.Docs, doc), append(c.rows, row)
			row += len(window) - 2
		}
		c.sizes[doc] = docSize{len(windows), row}
	}
	return c
}

// Encoding is a vector for each piece of a text. Row 0 has an empty span: it is [CLS], averaged over the text's windows.
type Encoding struct {
	Spans   []text.Span
	Vectors onnx.Tensor // [len(Spans), hidden]
}

// Encodings returns an Encoding for each document, and a function that fills in a window's part from its outputs.
func (c Cover) Encodings(width int) ([]Encoding, func(window int, outputs onnx.Tensors)) {
	encodings := make([]Encoding, len(c.sizes))
	for doc, size := range c.sizes {
		encodings[doc] = Encoding{make([]text.Span, size.rows), onnx.Zeros(size.rows, width)}
	}
	return encodings, func(index int, outputs onnx.Tensors) {
		window, doc, row, hidden := c.Windows[index], c.Docs[index], c.rows[index], outputs[HiddenOutput].Floats
		e := encodings[doc]
		for i, x := range hidden[:width] {
			e.Vectors.Floats[i] += x / float32(c.sizes[doc].windows)
		}
		copy(e.Vectors.Floats[row*width:], hidden[width:len(hidden)-width])
		for i, piece := range window[1 : len(window)-1] {
			e.Spans[row+i] = piece.Span
		}
	}
}
