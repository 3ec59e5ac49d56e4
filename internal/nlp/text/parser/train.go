package parser

import (
	"context"
	"slices"

	"aspectmill/internal/nlp/text/linear"
)

// Settings, tuned on the development set.
const (
	arcEpochs  = 10
	arcStep    = 2
	arcMargin  = 80
	arcDropout = 0.05

	labelEpochs  = 4
	labelStep    = 3
	labelMargin  = 100
	labelDropout = 0.1
)

// Sentence is a training example: a tree with one root, whose head is -1.
type Sentence struct {
	Tokens []Token
	Heads  []int32
	Labels []uint8
}

// TrainLabels learns to label the arcs of correct trees.
func TrainLabels(ctx context.Context, sentences []Sentence) (linear.Model, error) {
	trainer := linear.NewTrainer(LabelShape.Blank())
	var p Parser
	return trainer.Run(ctx, len(sentences), labelEpochs, labelDropout, func(n int) {
		s := sentences[n]
		p.start(s.Tokens)
		p.label(s.Heads, make([]uint8, len(s.Heads)), func(i int) int {
			return trainer.Classify(&p.example, int(s.Labels[i]), labelStep, labelMargin)
		})
	})
}

// TrainArcs learns to score transitions, with the max-violation perceptron (Huang et al. 2012).
func TrainArcs(ctx context.Context, sentences []Sentence) (linear.Model, error) {
	trees := make([][]int32, len(sentences))
	for i, s := range sentences {
		trees[i] = projective(s.Heads)
	}
	trainer := linear.NewTrainer(ArcShape.Blank())
	p := Parser{Arcs: trainer}
	return trainer.Run(ctx, len(sentences), arcEpochs, arcDropout, func(n int) {
		p.start(sentences[n].Tokens)
		right, wrong := p.worstViolation(trees[n])
		for ; right != wrong; right, wrong = p.states[right].previous, p.states[wrong].previous {
			p.reinforce(trainer, right, arcStep)
			p.reinforce(trainer, wrong, -arcStep)
		}
	})
}

// worstViolation searches beside the correct derivation. It returns the correct state and the
// beam's best at the step where the correct one is furthest behind, or two zeros if it never is.
// Mistakes get a head start, so that the model learns to win by a margin.
func (p *Parser) worstViolation(heads []int32) (right, wrong int32) {
	var correct, worst int32
	for range 2*len(heads) - 1 {
		want := p.oracle(correct, heads)
		p.advance(func(m move) int32 {
			if m.from == correct && m.action != want || m.action != shift && !p.isCorrectArc(m.from, m.action, heads) {
				return arcMargin
			}
			return 0
		})
		correct = p.follow(correct, want)
		best := p.beam[0]
		if lead := p.states[best].score - p.states[correct].score; best != correct && lead >= worst {
			right, wrong, worst = correct, best, lead
		}
	}
	return right, wrong
}

// follow returns the state that an action leads to: the beam's own, if it has kept it.
func (p *Parser) follow(from int32, act action) int32 {
	for _, at := range p.beam {
		if p.states[at].previous == from && p.states[at].action == act {
			return at
		}
	}
	p.describe(from)
	p.Arcs.Score(&p.example, &p.scores)
	return p.apply(move{from, act, p.states[from].score + p.scores[act]})
}

// reinforce changes the weights of the transition that led to a state.
func (p *Parser) reinforce(trainer *linear.Trainer, at, step int32) {
	p.describe(p.states[at].previous)
	trainer.Update(&p.example, int(p.states[at].action), step)
}

// oracle returns the next action of the correct derivation, which makes each arc as soon as it can.
func (p *Parser) oracle(at int32, heads []int32) action {
	s := &p.states[at]
	switch {
	case s.below == 0:
		return shift
	case p.isCorrectArc(at, leftArc, heads):
		return leftArc
	case p.isCorrectArc(at, rightArc, heads) && !slices.Contains(heads[s.next-1:], int32(s.head-1)):
		return rightArc
	}
	return shift
}

func (p *Parser) isCorrectArc(from int32, act action, heads []int32) bool {
	head, dependent := p.arc(from, act)
	return heads[dependent-1] == int32(head-1)
}

// projective returns the tree with each crossing arc lifted to a higher head, since arc-standard
// cannot build one (Nivre and Nilsson 2005).
func projective(tree []int32) []int32 {
	heads := slices.Clone(tree)
	for lifted := true; lifted; {
		lifted = false
		for dependent, head := range heads {
			if head >= 0 && !governsBetween(heads, head, int32(dependent)) {
				heads[dependent], lifted = heads[head], true
			}
		}
	}
	return heads
}

// governsBetween reports whether all the tokens that an arc passes over descend from its head.
func governsBetween(heads []int32, head, dependent int32) bool {
	for i := min(head, dependent) + 1; i < max(head, dependent); i++ {
		ancestor := i
		for ancestor >= 0 && ancestor != head {
			ancestor = heads[ancestor]
		}
		if ancestor != head {
			return false
		}
	}
	return true
}
