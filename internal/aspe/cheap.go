package aspe

import "strings"

// settleCheap makes "cheap" a fault where the rest of the text complains, or where it says nothing else and the word is
// said of a named thing. Nothing in "cheap toys" tells low cost from poor make, so the tagger can only guess.
func settleCheap(candidates []Candidate) {
	isCheap := func(c Candidate) bool { return strings.HasPrefix(c.Term, "cheap") }
	lean := 0
	for _, c := range candidates {
		if !isCheap(c) && c.Confidence >= Both.likely() {
			lean += int(c.Verdict.grade())
		}
	}
	for i, c := range candidates {
		ofACost := c.Grade > 0 && !c.AspectSpan.Empty()
		if isCheap(c) && c.Verdict == Positive && !c.Negated && !ofACost && (lean < 0 || lean == 0 && !c.AspectSpan.Empty()) {
			candidates[i].Verdict = Negative
		}
	}
}
