package apre

import (
	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/onnx"
)

// Reader runs trained token layers. Any number of goroutines may use it at once.
type Reader struct {
	*onnx.Session
	layers TokenLayers
}

// NewReader loads the layers.
func NewReader(rt *onnx.Runtime, layers TokenLayers) (*Reader, error) {
	session, err := rt.NewSession(layers.Model())
	return &Reader{session, layers}, err
}

// Pieces are the rows [Start, End) of a review's token vectors.
type Pieces struct{ Start, End int }

// Vectors are all that is kept of a review's token vectors.
type Vectors struct {
	Review    Halves
	TextStars float32
	Opinions  Halves // a row for each opinion asked for: the mean of its pieces in H¹
}

// OpinionBytes returns the length of a row of Opinions. A review's vector is four such rows long.
func (v Vectors) OpinionBytes() int { return len(v.Review) / 4 }

// Read reduces one review's token vectors, [length, d_e] with [CLS] first.
func (r *Reader) Read(tokens onnx.Tensor, opinions []Pieces) (Vectors, error) {
	length := tokens.Shape[0]
	inputs := tokenLayout("", []int{length}, length, r.layers.kernel())
	inputs["tokens"] = onnx.Floats(tokens.Floats, 1, length, tokens.Shape[1])
	outputs, err := r.Run(inputs)
	if err != nil {
		return Vectors{}, err
	}
	return r.layers.vectors(outputs, 0, 0, opinions), nil
}

// vectors reads one review, whose tokens start at row first, from a batch's outputs.
func (l TokenLayers) vectors(outputs onnx.Tensors, review, first int, opinions []Pieces) Vectors {
	d := l.Width()
	adapted, means := outputs["adapted"].Floats[first*d:], onnx.Zeros(len(opinions), d)
	for i, pieces := range opinions {
		for piece := pieces.Start; piece < pieces.End; piece++ {
			vek32.Add_Inplace(means.Row(i), adapted[piece*d:][:d])
		}
		vek32.DivNumber_Inplace(means.Row(i), float32(max(pieces.End-pieces.Start, 1)))
	}
	return Vectors{Review: ToHalves(outputs["review"].Row(review)), TextStars: outputs["stars"].Floats[review], Opinions: ToHalves(means.Floats)}
}
