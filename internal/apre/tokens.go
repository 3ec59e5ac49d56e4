package apre

import (
	"math/rand/v2"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
)

// TokenLayers turn BERT's token vectors H⁰ into a review's vector. Both towers share them.
type TokenLayers struct {
	Weights graph.Weights
	Curve   Curve
}

func newTokenWeights(encoderWidth int, settings TokenSettings, meanStars float32) graph.Weights {
	w, d, random := graph.Weights{}, settings.Width, rand.New(rand.NewPCG(1, 1))
	w.AddLinear(random, "adapter", encoderWidth, d)
	w.AddLinear(random, "convolution", settings.Kernel*d, d)
	w["stars.weight"], w["stars.bias"] = onnx.Zeros(4*d, 1), onnx.Floats([]float32{meanStars})
	w["review.mean"], w["review.scale"] = onnx.Zeros(4*d), onnx.Floats(vek32.Ones(4*d))
	return w
}

// encoding is what the token layers make of a batch of reviews.
type encoding struct {
	tokens *graph.Value // H¹ [reviews, length, d]
	review *graph.Value // v_r [reviews, 4d], standardised
	stars  *graph.Value // [reviews, 1]: what the text alone suggests
}

// encodeTokens is "Language encoding" and the first half of "Implicit review representation".
func encodeTokens(g *graph.Graph, prefix string) encoding {
	encoderWidth, d := g.Param("adapter.weight").Dim(0), g.Param("adapter.weight").Dim(1)
	kernel := g.Param("convolution.weight").Dim(0) / d
	h0 := g.Input(prefix+"tokens", graph.Any, graph.Any, encoderWidth)    // [reviews, length, d_e], [CLS] first
	mask := g.Input(prefix+"mask", graph.Any, graph.Any, 1)               // 1 for a token, 0 for padding
	windows := g.IntInput(prefix+"windows", graph.Any, graph.Any, kernel) // each token and the next, as rows of the whole batch

	h1 := h0.Linear("adapter").Mul(mask) // [reviews, length, d]
	local := h1.Reshape(graph.Any, d).Gather(windows).Reshape(graph.Keep, graph.Keep, kernel*d)
	pooled := graph.Concat(-1,
		h1.Slice(1, 0, 1), // [CLS]
		local.Linear("convolution").Relu().Mul(mask).Max(1),
		h1.Add(mask.Shift(-1).Scale(1e4)).Max(1),
		h1.Sum(1).Div(mask.Sum(1)),
	).Squeeze(1) // [reviews, 4d]
	return encoding{
		tokens: h1,
		review: pooled.Sub(g.Param("review.mean")).Mul(g.Param("review.scale")),
		stars:  pooled.Dropout(0.1).Linear("stars"),
	}
}

// tokenLayout returns the mask and windows of reviews of the given lengths, padded to the longest.
// A window that runs past a review's end repeats its last token, so padding never reaches a result.
func tokenLayout(prefix string, lengths []int, longest, kernel int) onnx.Tensors {
	mask, windows := onnx.Zeros(len(lengths), longest, 1), make([]int64, 0, len(lengths)*longest*kernel)
	for r, length := range lengths {
		for i := range longest {
			if i < length {
				mask.Floats[r*longest+i] = 1
			}
			for k := range kernel {
				windows = append(windows, int64(r*longest+min(i+k, length-1)))
			}
		}
	}
	return onnx.Tensors{prefix + "mask": mask, prefix + "windows": onnx.Ints(windows, len(lengths), longest, kernel)}
}

// Width returns d_f, the length of an opinion's vector.
func (l TokenLayers) Width() int { return l.Weights["adapter.weight"].Shape[1] }

func (l TokenLayers) encoderWidth() int { return l.Weights["adapter.weight"].Shape[0] }

func (l TokenLayers) kernel() int { return l.Weights["convolution.weight"].Shape[0] / l.Width() }

// Model returns the layers as an .onnx file.
func (l TokenLayers) Model() []byte {
	g := graph.New(l.Weights)
	e := encodeTokens(g, "")
	return g.Model(graph.Outputs{"adapted": e.tokens, "review": e.review, "stars": e.stars})
}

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

// Read reduces one review's token vectors, [length, d_e] with [CLS] first.
func (r *Reader) Read(tokens onnx.Tensor, opinions []Pieces) (Vectors, error) {
	length, d := tokens.Shape[0], r.layers.Width()
	inputs := tokenLayout("", []int{length}, length, r.layers.kernel())
	inputs["tokens"] = onnx.Floats(tokens.Floats, 1, length, tokens.Shape[1])
	out, err := r.Run(inputs)
	if err != nil {
		return Vectors{}, err
	}
	means := onnx.Zeros(len(opinions), d)
	for i, pieces := range opinions {
		for piece := pieces.Start; piece < pieces.End; piece++ {
			vek32.Add_Inplace(means.Row(i), out["adapted"].Floats[piece*d:][:d])
		}
		vek32.DivNumber_Inplace(means.Row(i), float32(max(pieces.End-pieces.Start, 1)))
	}
	return Vectors{Review: ToHalves(out["review"].Floats), TextStars: out["stars"].Floats[0], Opinions: ToHalves(means.Floats)}, nil
}
