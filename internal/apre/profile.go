package apre

import (
	"cmp"
	"math"
	"slices"

	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/impact"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/onnx"
)

// Evidence is what a review brings to its user's and its item's profile.
type Evidence struct {
	ReviewID, User, Item, ItemName string
	Review
	Quotes []serve.Quote
}

// ID returns the review's user or item.
func (e Evidence) ID(side ratings.Side) string { return [2]string{e.User, e.Item}[side] }

// Profiler builds the served profiles of one side.
type Profiler struct {
	*onnx.Session
	side    ratings.Side
	network Network
	heads   serve.Heads
	base    bias.Base
	effects []impact.Aspect
}

// NewProfiler loads a tower. The effects, by aspect, decide what share of an item's bias each aspect is credited with.
func NewProfiler(rt *onnx.Runtime, network Network, side ratings.Side, base bias.Base, effects []impact.Aspect) (*Profiler, error) {
	session, err := rt.NewSession(network.towerModel(side))
	return &Profiler{session, side, network, network.Heads(), base, effects}, err
}

// Profile pools all the reviews of one user or item, which come in order of review id.
func (p *Profiler) Profile(id string, b bias.Bias, evidence []Evidence) (serve.Owner, error) {
	profile := &serve.Profile{ID: id, Reviews: int32(len(evidence)), Bias: b, Aspects: tally(evidence, p.network.aspects())}
	if p.side == ratings.User {
		for _, e := range evidence {
			profile.Reviewed = append(profile.Reviewed, e.Item)
		}
		slices.Sort(profile.Reviewed)
		profile.Reviewed = slices.Compact(profile.Reviewed)
	} else {
		for _, e := range evidence {
			profile.Name = cmp.Or(profile.Name, e.ItemName)
		}
		for i, trait := range profile.Aspects {
			profile.Aspects[i].Credit = credit(trait.Tally, p.effects[trait.Aspect], float64(len(evidence)), p.base.Penalties[ratings.Item])
		}
	}
	return serve.Owner{Profile: profile, Quotes: bestQuotes(evidence)}, p.attend(profile, evidence)
}

// attend runs the tower, and keeps the vectors of the channels that are served.
func (p *Profiler) attend(profile *serve.Profile, evidence []Evidence) error {
	if !p.heads.Implicit.Trusted() && !p.heads.Explicit.Trusted() {
		return nil
	}
	history := make([]*Review, len(evidence))
	for i := range evidence {
		history[i] = &evidence[i].Review
	}
	out, err := p.Run(towerInputs(p.side, [][]*Review{history}, p.network.width(), p.network.aspects()))
	if err != nil {
		return err
	}
	profile.Implicit = slices.Clone(out["implicit"].Floats[:len(p.heads.Implicit.Output)])
	hidden := len(p.heads.Explicit.Output)
	for i := range profile.Aspects {
		trait := &profile.Aspects[i]
		trait.Hidden = slices.Clone(out["explicit"].Floats[int(trait.Aspect)*hidden:][:hidden])
		trait.Alone = p.heads.Gamma[trait.Aspect] * p.heads.Explicit.Apply(trait.Hidden, nil)
	}
	return nil
}

func tally(evidence []Evidence, aspects int) []serve.Trait {
	traits := make([]serve.Trait, aspects)
	for _, e := range evidence {
		for _, attitude := range e.Attitudes {
			trait := &traits[attitude.Aspect]
			trait.Aspect = attitude.Aspect
			trait.Mentions++
			if attitude.Polarity > 0 {
				trait.Praise++
			} else if attitude.Polarity < 0 {
				trait.Complaints++
			}
		}
	}
	return slices.Clone(slices.DeleteFunc(traits, func(trait serve.Trait) bool { return trait.Mentions == 0 }))
}

// credit returns the part of an item's bias that an aspect accounts for: what its reviewers' praise and complaints
// are worth in stars, beyond what the usual item's are, shrunk as the bias itself is.
//
// It is zero unless the corpus shows that the stance matters, at least two reviewers took it, and more did than
// chance would give. That an item lacks the usual complaints is true, but no reviewer's reason, so it stays in the bias.
func credit(said serve.Tally, effects impact.Aspect, reviews, penalty float64) float32 {
	var sum, variance float64
	var witnesses [2]int32 // for a loss, for a gain
	for i, stance := range []struct {
		impact.Effect
		count int32
		sign  float64
	}{{effects.Complaint, said.Complaints, -1}, {effects.Praise, said.Praise, 1}} {
		if stance.Measured() && stance.sign*stance.Stars > stance.Margin {
			expected := reviews * stance.Share
			sum += stance.Stars * (float64(stance.count) - expected)
			variance += stance.Stars * stance.Stars * expected * (1 - stance.Share)
			witnesses[i] = stance.count
		}
	}
	if math.Abs(sum) < math.Sqrt(variance) || sum < 0 && witnesses[0] < 2 || sum > 0 && witnesses[1] < 2 {
		return 0
	}
	return float32(sum / (reviews + penalty))
}

// bestQuotes keeps the two best quotes of each aspect and polarity.
func bestQuotes(evidence []Evidence) []serve.Quote {
	var all, best []serve.Quote
	for _, e := range evidence {
		all = append(all, e.Quotes...)
	}
	slices.SortStableFunc(all, func(a, b serve.Quote) int { return cmp.Compare(b.Rank, a.Rank) })
	kept := map[[2]int32][]string{}
	for _, quote := range all {
		if key := [2]int32{quote.Aspect, quote.Polarity}; len(kept[key]) < 2 && !slices.Contains(kept[key], quote.Text) {
			kept[key], best = append(kept[key], quote.Text), append(best, quote)
		}
	}
	return best
}
