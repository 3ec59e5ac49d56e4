package aspe

import (
	"fmt"
	"math"
	"slices"
)

// Extractor chooses where pairs come from.
type Extractor string

// The extractors.
const (
	Both   Extractor = "both"   // the tagger and the rules, merged
	Tagger Extractor = "tagger" // the tagger alone
	Rules  Extractor = "rules"  // the rules alone, which need no BERT
	Paper  Extractor = "paper"  // as published: three sources of terms, two rules
)

// NeedsTagger reports whether the neural tagger must run.
func (e Extractor) NeedsTagger() bool { return e != Rules }

// Settings are the user's choices. None of them changes what Candidates finds.
type Settings struct {
	Extractor Extractor           `json:"extractor"`
	Seeds     map[string]Polarity `json:"seeds,omitempty"`   // replace the built-in PMI seeds
	Lexicon   map[string]Polarity `json:"lexicon,omitempty"` // add to the built-in lexicon, and overrule it
	Aspects   AspectEdits         `json:"aspects,omitzero"`
	Q         int                 `json:"q"`      // most PMI terms of each polarity
	Window    int                 `json:"window"` // words in a PMI context
	C         int                 `json:"c"`      // fewest mentions of a listed aspect; 0 suits the corpus's size
}

// AspectEdits are the user's merges and bans.
type AspectEdits struct {
	Merges map[string]string `json:"merges,omitempty"` // from a lemma to the name that it must have
	Bans   []string          `json:"bans,omitempty"`   // lemmas whose pairs are dropped
}

// DefaultSettings has the paper's window and quota.
func DefaultSettings() Settings { return Settings{Extractor: Both, Q: 400, Window: 5} }

// maxWindow bounds the cost of counting, which grows with the square of the window.
const maxWindow = 50

// Validate names the first setting that cannot work.
func (s Settings) Validate() error {
	switch {
	case !slices.Contains([]Extractor{Both, Tagger, Rules, Paper}, s.Extractor):
		return fmt.Errorf("unknown extractor %q: use both, tagger, rules or paper", s.Extractor)
	case s.Q < 0:
		return fmt.Errorf("the PMI quota is %d: use 0 or more", s.Q)
	case s.Window < 2 || s.Window > maxWindow:
		return fmt.Errorf("the PMI window is %d words: use 2 to %d", s.Window, maxWindow)
	case s.C < 0:
		return fmt.Errorf("the fewest mentions of an aspect is %d: use 1 or more, or 0 to suit the corpus", s.C)
	}
	return nil
}

// threshold returns c. The paper's own choices grow about as the root of the number of reviews.
func (s Settings) threshold(texts int64) int64 {
	if s.C > 0 {
		return int64(s.C)
	}
	return max(1, int64(math.Sqrt(float64(texts))/4))
}

func (s Settings) seeds() map[string]Polarity {
	if len(s.Seeds) > 0 {
		return s.Seeds
	}
	return defaultSeeds
}
