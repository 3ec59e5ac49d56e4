package aspe

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/nlp/text/texttest"
)

// describe returns the pairs of a text, with no corpus, as "name label polarity".
func describe(candidates []Candidate, settings Settings) []string {
	var lines []string
	for _, p := range Fit(Counts{}, settings).Pairs(candidates) {
		lines = append(lines, fmt.Sprintf("%s: %s, %s", p.Name, p.label(), p.Polarity))
	}
	return lines
}

// These parses are written out, so the test holds whatever the parser does.
func TestRulesOnGivenParses(t *testing.T) {
	for parse, want := range map[string][]string{
		"Amazing/JJ/2/amod sound/NN/0/root and/CC/4/cc quality/NN/2/conj": {
			"sound: amazing, positive", "quality: amazing, positive",
		},
		"Sound/NN/2/compound quality/NN/4/nsubj is/VBZ/4/cop/be superior/JJ/0/root and/CC/8/cc " +
			"comfort/NN/8/nsubj is/VBZ/8/cop/be excellent/JJ/4/conj": {
			"sound quality: superior, positive", "comfort: excellent, positive",
		},
		"The/DT/2/det strap/NN/4/nsubj is/VBZ/4/cop/be soft/JJ/0/root and/CC/6/cc durable/JJ/4/conj": {
			"strap: soft, positive", "strap: durable, positive",
		},
		"It/PRP/4/nsubj is/VBZ/4/cop/be not/RB/4/advmod sturdy/JJ/0/root or/CC/6/cc durable/JJ/4/conj": {
			"ItemTok: not sturdy, negative", "ItemTok: not durable, negative",
		},
		"It/PRP/2/nsubj sounds/VBZ/0/root/sound great/JJ/2/xcomp":           {"sound: great, positive"},
		"Strings/NNS/2/nsubj/string sound/VBP/0/root great/JJ/2/xcomp":      {"string: great, positive"},
		"Works/VBZ/0/root/work well/RB/1/advmod":                            {"performance: well, positive"},
		"Love/VBP/0/root the/DT/3/det tone/NN/1/obj":                        {"tone: love, positive"},
		"It/PRP/4/nsubj is/VBZ/4/cop/be too/RB/4/advmod soft/JJ/0/root":     {"ItemTok: too soft, negative"},
		"Tone/NN/4/nsubj could/MD/4/aux be/VB/4/cop better/JJR/0/root/good": {"tone: could be better, negative"},
	} {
		doc := texttest.Doc(t, parse)
		assert.Equal(t, want, describe(Candidates(doc), DefaultSettings()), doc.Text)
	}
}
