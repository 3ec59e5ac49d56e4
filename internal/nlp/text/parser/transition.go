package parser

// action is an arc-standard transition.
type action uint8

const (
	shift    action = iota // push the next token
	leftArc                // the top of the stack governs the tree below it
	rightArc               // the tree below governs the top
)

// index is a place in Parser.tokens. 0 is no token.
type index int16

// tree is what the features can see of a partial tree on the stack.
type tree struct {
	head, first           index // its root, and its leftmost token
	left, left2           index // the root's outermost dependents on each side
	right, right2         index
	marker                index  // its outermost preposition or subordinator
	rightMarker           index  // the marker of its rightmost dependent
	leftKinds, rightKinds uint32 // the set of its dependents' kinds
}

// state is a hypothesis. States share their stacks: each holds only the tree on top.
type state struct {
	tree
	next     index  // the first token not yet shifted
	action   action // what led here
	previous int32  // the state that it led from
	below    int32  // the state whose tree is second on this stack
	score    int32
}

// move is a transition out of a state, with the score that it leads to.
type move struct {
	from   int32
	action action
	score  int32
}

// legal returns the range of actions that a state allows.
func (p *Parser) legal(s *state) (first, last action) {
	switch {
	case s.below == 0:
		return shift, shift
	case int(s.next) > p.length():
		return leftArc, rightArc
	}
	return shift, rightArc
}

// arc returns the arc that leftArc or rightArc would make.
func (p *Parser) arc(from int32, act action) (head, dependent index) {
	top := &p.states[from]
	if act == leftArc {
		return top.head, p.states[top.below].head
	}
	return p.states[top.below].head, top.head
}

// apply adds the state that a move leads to.
func (p *Parser) apply(m move) int32 {
	top := &p.states[m.from]
	under := &p.states[top.below]
	s := state{next: top.next, action: m.action, previous: m.from, below: under.below, score: m.score}
	switch m.action {
	case shift:
		s.tree = tree{head: top.next, first: top.next}
		s.next, s.below = top.next+1, m.from
	case leftArc:
		kind := p.tokens[under.head].Kind
		s.tree = top.tree
		s.first, s.left, s.left2 = under.first, under.head, top.left
		s.leftKinds |= 1 << kind
		if kind.marks() {
			s.marker = under.head
		}
	case rightArc:
		s.tree = under.tree
		s.right, s.right2, s.rightMarker = top.head, under.right, top.marker
		s.rightKinds |= 1 << p.tokens[top.head].Kind
	}
	p.states = append(p.states, s)
	return int32(len(p.states) - 1)
}

// marks reports whether a dependent of this kind says how its head joins the sentence.
func (k Kind) marks() bool { return Preposition <= k && k <= Conjunction }
