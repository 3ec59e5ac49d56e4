package statements

// class is what the network tells apart: a kind with its polarity, or no statement.
type class int

const (
	problem class = iota
	request
	badVerdict
	praise
	goodVerdict
	none
	classCount
)

var classes = [classCount]struct {
	label    string // as in package labels
	kind     Kind
	polarity Polarity
}{
	problem:     {"problem", Problem, Negative},
	request:     {"request", Request, Negative},
	badVerdict:  {"verdict-", Verdict, Negative},
	praise:      {"praise", Praise, Positive},
	goodVerdict: {"verdict+", Verdict, Positive},
	none:        {label: "none"},
}

// The labels have more complaints than reviews do, so the network's odds of one are scaled down.
const negativeOdds = 0.8

// decide picks the side first, so that a sure complaint is not lost by being split among three classes.
func decide(p []float32) class {
	likeliest := func(first, last class) class {
		best := first
		for c := first; c <= last; c++ {
			if p[c] > p[best] {
				best = c
			}
		}
		return best
	}
	negative, positive := negativeOdds*(p[problem]+p[request]+p[badVerdict]), p[praise]+p[goodVerdict]
	switch max(negative, positive, p[none]) {
	case negative:
		return likeliest(problem, badVerdict)
	case positive:
		return likeliest(praise, goodVerdict)
	default:
		return none
	}
}
