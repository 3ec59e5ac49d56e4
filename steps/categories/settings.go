package categories

import (
	"errors"
	"slices"

	"aspectmill/internal/suaex"
)

// Settings shape the categories step.
type Settings struct {
	suaex.Settings
	Given     []suaex.Category `json:"given"`     // none: they are found in the corpus
	Widen     bool             `json:"widen"`     // add reference words to the given categories
	Threshold *float64         `json:"threshold"` // nil: the method's own
	Sample    int              `json:"sample"`    // sentences that the default method learns from
	Attention bool             `json:"attention"` // write category_attention
	Vectors   VectorSettings   `json:"vectors"`
}

// DefaultSettings finds categories by the default method.
func DefaultSettings() Settings {
	return Settings{Settings: suaex.Settings{Method: suaex.Best}, Sample: 4000, Vectors: VectorSettings{Words: 5_000_000}}
}

// Validate names each setting that cannot work.
func (s Settings) Validate() error {
	faults := []error{s.Settings.Validate(), s.Vectors.validate()}
	if threshold := s.threshold(); !(threshold >= 0 && threshold <= 1) {
		faults = append(faults, errors.New("--category-threshold must be from 0 to 1"))
	}
	if s.Sample < 1 {
		faults = append(faults, errors.New("--category-sample must be at least 1"))
	}
	if s.Widen && len(s.Given) == 0 {
		faults = append(faults, errors.New("--widen-categories needs --categories"))
	}
	if s.Method == suaex.Paper && slices.ContainsFunc(s.Given, func(c suaex.Category) bool { return len(c.Like) > 0 }) {
		faults = append(faults, errors.New("--category-method paper cannot use the examples under like: remove them, or use the default method"))
	}
	return errors.Join(faults...)
}

func (s Settings) threshold() float64 {
	if s.Threshold == nil {
		return s.Method.Threshold()
	}
	return *s.Threshold
}

// VectorSettings say where the word vectors come from. With no File, they are trained.
type VectorSettings struct {
	File     string   `json:"file"`     // in word2vec format
	From     []string `json:"from"`     // more text to train on, beside the corpus
	Keywords []string `json:"keywords"` // train only on reviews that mention one
	Words    int      `json:"words"`    // train on so many at most
}

func (s VectorSettings) validate() error {
	switch {
	case s.File != "" && len(s.From)+len(s.Keywords) > 0:
		return errors.New("--vectors loads word vectors, and --vectors-from and --vectors-filter train them: choose one way")
	case s.File == "-" || slices.Contains(s.From, "-"):
		return errors.New("--vectors and --vectors-from need files, not standard input")
	case s.Words < 1:
		return errors.New("--vectors-sample must be at least 1")
	}
	return nil
}

// Inputs returns the names of the files that the settings read.
func (s VectorSettings) Inputs() []string {
	if s.File != "" {
		return []string{s.File}
	}
	return s.From
}
