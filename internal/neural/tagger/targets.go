package tagger

import (
	"slices"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/testbed/gold"
)

// Some sets mark only targets: aspects and their polarity, with no opinion. These are the inputs of their loss.
const (
	wantTarget   = "want/target"    // [pieces, polarities]: some opinion of that polarity links to this piece
	wantNoTarget = "want/no_target" // [pieces, 1]: none does
)

// missedShare is the weight of a piece being in no target. Such sets miss many.
const missedShare = 0.5

// targetLoss scores each piece as decode would, by the best opinion that links to it. It leaves the choice of that
// opinion to the model, which learns what one looks like from the other sets (multiple-instance learning).
func (l logits) targetLoss() *graph.Value {
	const floor = 1e-4
	g := l.hidden.Graph()
	target, none := g.Input(wantTarget, graph.Any, graph.Any, len(polarities)), g.Input(wantNoTarget, graph.Any, graph.Any, 1)
	// An opinion lies outside every target.
	onAspect := l.opinion.Softmax().Slice(-1, begins, inside+1).Sum(-1).Mul(none.Div(none.Shift(floor)))
	linked := l.link.Sigmoid().Mul(onAspect)                                             // [windows, opinion, aspect]
	best := linked.Unsqueeze(3).Mul(l.polarity.Softmax().Unsqueeze(2)).Max(1).Squeeze(1) // [windows, aspect, polarities]
	unlinked := linked.Max(1).T().Scale(-1).Shift(1 + floor)                             // [windows, aspect, 1]
	return best.Shift(floor).Log().Mul(target).SumAll().Add(unlinked.Log().Mul(none).SumAll()).Scale(-1)
}

func marksTargets(set []gold.Review) bool {
	return slices.ContainsFunc(set, func(r gold.Review) bool { return len(r.Targets) > 0 })
}

// fillTargets sets what targetLoss reads of one window, at the given weight.
func fillTargets(t onnx.Tensors, e example, weight float32) {
	const mostPieces = 3 // a longer target counts for no more
	aspects := make([]int, len(e.window))
	for _, target := range e.labels.targets {
		pieces := covered(e.window, target.Aspect)
		tagPhrase(aspects, pieces, begins)
		for _, i := range pieces {
			t[wantTarget].Row(i)[slices.Index(polarities[:], target.Polarity)] = weight * min(1, mostPieces/float32(len(pieces)))
		}
	}
	for i, tag := range aspects {
		t[wantAspect].Row(i)[tag] = weight * missedShare
		if tag == outside {
			t[wantNoTarget].Floats[i] = weight * missedShare
		}
	}
}

// targetWeight rises from nothing, so that the model has learnt what an opinion is before it picks its own.
func targetWeight(step, steps int) float32 { return min(1, 10*float32(step)/float32(steps)) }
