package statements

import (
	"slices"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/onnx/graph"
)

const (
	sharpness = 20
	reach     = 0.65 // the cosine at which a reason pulls half as hard as it can
	pull      = 1
	faint     = 0.002 // a smaller share of the pull is left out
)

// knownReasons are the directions of the reasons that the labels name, one after another.
type knownReasons []float32

// draw moves a direction towards the known reasons that it is near, as one step of mean shift does, so that their
// wordings close up. One that is near none stays where it is, and can be a theme that the labels never saw.
// It also returns the cosine with the nearest reason.
func (k knownReasons) draw(direction []float32) (drawn []float32, clarity float32) {
	similarities := make([]float32, 0, len(k)/Dimensions+1)
	for reason := range slices.Chunk(k, Dimensions) {
		similarities = append(similarities, vek32.Dot(reason, direction))
	}
	clarity = vek32.Max(similarities)
	shares, drawn := softmax(vek32.MulNumber(append(similarities, reach), sharpness)), slices.Clone(direction)
	for i, share := range shares[:len(similarities)] {
		if share > faint {
			vek32.Add_Inplace(drawn, vek32.MulNumber(k[i*Dimensions:][:Dimensions], pull*share))
		}
	}
	return drawn, clarity
}

// drawAll is draw in a graph, for [clauses, Dimensions].
func drawAll(directions *graph.Value) (drawn, clarity *graph.Value) {
	g := directions.Graph()
	reasons := g.Param(reasonsName)
	similarities := directions.MatMul(reasons.T())
	clarity = similarities.Max(-1)
	shares := graph.Concat(-1, similarities, clarity.Scale(0).Shift(reach)).Scale(sharpness).Softmax().Slice(-1, 0, reasons.Dim(0))
	return directions.Add(shares.Mul(shares.Greater(g.Scalar(faint))).MatMul(reasons).Scale(pull)), clarity
}
