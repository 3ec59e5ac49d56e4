package apre

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/impact"
)

func TestCredit(t *testing.T) {
	const battery, strap, box = 0, 1, 2
	effect := func(stars, margin float64) impact.Effect {
		return impact.Effect{Stars: stars, Margin: margin, Reviews: 500}
	}
	effects := []impact.Aspect{
		battery: {Praise: effect(0.5, 0.1), Complaint: effect(-1, 0.1)},
		strap:   {Complaint: effect(-0.5, 0.1)},
		box:     {Complaint: effect(-1, 1.2)},
	}
	reviews := func(n int, stars float32, attitudes ...Attitude) []*Evidence {
		return slices.Repeat([]*Evidence{{ReviewInfo{Stars: stars}, Review{Attitudes: attitudes}}}, n)
	}
	praise := func(aspect int32) Attitude { return Attitude{Aspect: aspect, Polarity: 1} }
	complaint := func(aspect int32) Attitude { return Attitude{Aspect: aspect, Polarity: -1} }
	for name, c := range map[string]struct {
		evidence []*Evidence
		want     []float32
	}{
		"causes share a review's loss":          {reviews(8, 1, complaint(battery), complaint(strap)), []float32{-1.6, -0.8, 0}},
		"praise is no cause of a loss":          {reviews(8, 1, praise(battery), complaint(strap)), []float32{0, -2.4, 0}},
		"praise earns a gain":                   {slices.Concat(reviews(6, 5, praise(battery)), reviews(2, 5), reviews(9, 0)), []float32{0.6, 0, 0}},
		"the corpus must show that it matters":  {reviews(8, 1, complaint(box)), []float32{0, 0, 0}},
		"two voices are too few":                {reviews(2, 1, complaint(battery)), []float32{0, 0, 0}},
		"reviewers who disagree give no reason": {slices.Concat(reviews(12, 5, praise(battery)), reviews(3, 1, complaint(battery))), []float32{0, 0, 0}},
	} {
		assert.InDeltaSlice(t, c.want, credit(c.evidence, effects, bias.Base{Mean: 4, Penalties: bias.Penalties{0, 2}}), 1e-6, name)
	}
}
