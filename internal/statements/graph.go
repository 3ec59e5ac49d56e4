package statements

import "aspectmill/internal/neural/onnx/graph"

// The inputs of the graph. Every clause of a batch has the same number of pieces.
const (
	piecesInput  = "pieces"  // [clauses, pieces, 3]: each piece between its neighbours
	meaningInput = "meaning" // [clauses, the sentence encoder's width]: in place of the pieces, for other languages
	tokensInput  = "tokens"  // [clauses, pieces, the tagger's width]
	targetInput  = "target"  // [clauses, Dimensions]: the sentence encoder's vector, in our space
	toneInput    = "tone"    // [clauses, 1]: the review's stars, from -1 to 1
	ratedInput   = "rated"   // [clauses, 1]: 1 if it has stars
	allowedInput = "allowed" // [clauses, classCount]: 1 for each class that the label allows
	weightInput  = "weight"  // [clauses, 1]: of that label
	reasonInput  = "reason"  // [clauses, 1 + reasons]: 1 for each reason that the label allows; the first is none that is known
)

// toneLayer is for training only.
const toneLayer = "tone"

// outputs are those of network.go, for a batch.
type outputs struct{ gist, vector *graph.Value }

func newOutputs(bag, gist *graph.Value) outputs {
	return outputs{gist, unitRows(graph.Concat(-1, bag, gist).Linear(vectorLayer))}
}

func forward(g *graph.Graph, dropout float32) outputs {
	if _, english := g.Weights()[tableName]; !english {
		bag := g.Input(meaningInput, graph.Any, g.Param(gistLayer+".weight").Dim(0)).Scale(meaningLength).Dropout(dropout)
		return newOutputs(bag, bag.Linear(gistLayer).Relu())
	}
	windows := g.Param(tableName).Gather(g.IntInput(piecesInput, graph.Any, graph.Any, 3)).Reshape(graph.Keep, graph.Keep, 3*pieceWidth)
	return readWords(windows, equalLengths{}, dropout)
}

// readWords takes each piece's vector between its neighbours'.
func readWords(windows *graph.Value, clauses graph.Pooling, dropout float32) outputs {
	bag := unitRows(clauses.Sum(windows.Slice(-1, pieceWidth, 2*pieceWidth))).Scale(bagLength)
	gist := graph.Concat(-1, bag, pool(windows, phraseLayer, clauses)).Dropout(dropout).Linear(gistLayer).Relu()
	return newOutputs(bag, gist)
}

func (o outputs) probabilities(taggerWidth int, dropout float32) *graph.Value {
	return o.classify(o.gist.Graph().Input(tokensInput, graph.Any, graph.Any, taggerWidth), equalLengths{}, dropout)
}

func (o outputs) classify(tokens *graph.Value, clauses graph.Pooling, dropout float32) *graph.Value {
	cues := pool(tokens.Dropout(dropout), cueLayer, clauses)
	return graph.Concat(-1, o.gist.Dropout(dropout), cues).Dropout(dropout).Linear(judgeLayer).Relu().Linear(classLayer).Softmax()
}

func pool(pieces *graph.Value, layer string, clauses graph.Pooling) *graph.Value {
	y := pieces.Linear(layer).Relu()
	return graph.Concat(-1, clauses.Mean(y), clauses.Max(y))
}

// equalLengths pools [clauses, pieces, width].
type equalLengths struct{}

func (equalLengths) Sum(v *graph.Value) *graph.Value  { return v.Sum(1).Squeeze(1) }
func (equalLengths) Mean(v *graph.Value) *graph.Value { return v.Mean(1).Squeeze(1) }
func (equalLengths) Max(v *graph.Value) *graph.Value  { return v.Max(1).Squeeze(1) }

func unitRows(v *graph.Value) *graph.Value { return v.Div(v.Square().Sum(-1).Shift(1e-12).Sqrt()) }

// imitationLoss draws each vector to the sentence encoder's, and has the gist guess the review's stars.
func (o outputs) imitationLoss() *graph.Value {
	g := o.gist.Graph()
	distance := o.vector.Sub(g.Input(targetInput, graph.Any, Dimensions)).Square().SumAll()
	miss := o.gist.Linear(toneLayer).Sub(g.Input(toneInput, graph.Any, 1)).Square().Mul(g.Input(ratedInput, graph.Any, 1))
	return distance.Add(miss.SumAll().Scale(0.15))
}

// kindLoss is the surprise at the class being one of those allowed.
func (o outputs) kindLoss(taggerWidth int) *graph.Value {
	g := o.gist.Graph()
	allowed, weight := g.Input(allowedInput, graph.Any, int(classCount)), g.Input(weightInput, graph.Any, 1)
	guess := surprise(o.gist.Linear(guessLayer).Softmax(), allowed)
	return surprise(o.probabilities(taggerWidth, 0.2), allowed).Add(guess.Scale(0.3)).Mul(weight).SumAll().Scale(0.3)
}

// reasonLoss draws the wordings of one reason together, and pushes other reasons away. A clause that gives no known
// reason must stay farther from each than noReason, though it may share a noun with one.
func (o outputs) reasonLoss() *graph.Value {
	const contrast, noReason = 12, 0.55
	g := o.gist.Graph()
	similarities := o.vector.MatMul(unitRows(g.Param(reasonsName)).T())
	nothing := similarities.Slice(-1, 0, 1).Scale(0).Shift(noReason)
	chances := graph.Concat(-1, nothing, similarities).Scale(contrast).Softmax()
	return surprise(chances, g.Input(reasonInput, graph.Any, chances.Dim(-1))).SumAll().Scale(0.5)
}

// surprise is, for each row, minus the logarithm of the chance of what a label allows.
func surprise(chances, allowed *graph.Value) *graph.Value {
	return chances.Mul(allowed).Sum(-1).Shift(1e-9).Log().Scale(-1)
}
