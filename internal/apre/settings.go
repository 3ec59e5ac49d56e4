package apre

import (
	"errors"
	"fmt"
)

// TokenSettings shape the token layers. Changing them means encoding the corpus again.
type TokenSettings struct {
	Width  int `json:"width"`  // d_f and n_c; each review is stored as 4·Width numbers, and each opinion as Width
	Kernel int `json:"kernel"` // n_k
	Sample int `json:"tokens"` // how many tokens they learn from
}

// Settings shape the towers and heads, and their training.
type Settings struct {
	Hidden  int     `json:"hidden"`  // the width of F_ex and F_im, and so of a served profile
	Aspects int     `json:"aspects"` // k: how many of the most mentioned aspects have a channel
	History int     `json:"history"` // the most reviews of a user or an item that a training step reads
	Targets int     `json:"targets"` // the most ratings to train on
	Batch   int     `json:"batch"`   // ratings in a step; 0 suits it to their number
	Epochs  int     `json:"epochs"`  // the most; training stops sooner when validation stops improving
	Rate    float32 `json:"rate"`    // Adam's learning rate
	Decay   float32 `json:"decay"`   // weight decay, decoupled as in AdamW
	Dropout float32 `json:"dropout"`
}

// The defaults are far narrower than the paper's widths of 200, which would make a stored review six times as large.
var (
	DefaultTokenSettings = TokenSettings{Width: 32, Kernel: 4, Sample: 200_000}
	DefaultSettings      = Settings{Hidden: 16, Aspects: 64, History: 30, Targets: 200_000, Epochs: 30, Rate: 0.003, Decay: 0.1, Dropout: 0.2}
)

// Validate names the settings that cannot work.
func (s TokenSettings) Validate() error {
	return errors.Join(within("width", s.Width, 1, 1024), within("kernel", s.Kernel, 1, 32), within("tokens", s.Sample, 1000, 1<<30))
}

// Validate names the settings that cannot work.
func (s Settings) Validate() error {
	return errors.Join(
		within("hidden", s.Hidden, 1, 1024), within("aspects", s.Aspects, 1, 1000), within("history", s.History, 1, 1000),
		within("targets", s.Targets, 100, 1<<30), within("batch", s.Batch, 0, 1<<16), within("epochs", s.Epochs, 1, 1000),
		within("rate", s.Rate, 1e-6, 1), within("decay", s.Decay, 0, 10), within("dropout", s.Dropout, 0, 0.9),
	)
}

func within[T int | float32](name string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("APRE's %s is %v: it must be from %v to %v", name, value, least, most)
}
