package apre

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"strings"

	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/impact"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/neural/onnx"
)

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

// Profiles pools each owner's reviews, and returns the owners in order of id. It reorders the evidence.
func (p *Profiler) Profiles(ctx context.Context, evidence []Evidence, biases map[string]bias.Bias) ([]serve.Owner, error) {
	const batchReviews = 512
	slices.SortFunc(evidence, func(a, b Evidence) int {
		if order := strings.Compare(a.ID(p.side), b.ID(p.side)); order != 0 {
			return order
		}
		return strings.Compare(a.ReviewID, b.ReviewID)
	})
	var owners []serve.Owner
	for len(evidence) > 0 {
		var histories [][]*Review
		for reviews := 0; reviews < batchReviews && len(evidence) > 0; {
			id, history := evidence[0].ID(p.side), []*Review{}
			for len(history) < len(evidence) && evidence[len(history)].ID(p.side) == id {
				history = append(history, &evidence[len(history)].Review)
			}
			owners, histories = append(owners, p.describe(id, biases[id], evidence[:len(history)])), append(histories, history)
			evidence, reviews = evidence[len(history):], reviews+len(history)
		}
		if err := errors.Join(p.attend(owners[len(owners)-len(histories):], histories), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return owners, nil
}

// describe returns all of a profile that needs no tower.
func (p *Profiler) describe(id string, b bias.Bias, evidence []Evidence) serve.Owner {
	profile := &serve.Profile{ID: id, Reviews: int32(len(evidence)), Bias: b, Aspects: tally(evidence)}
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
		credits := credit(evidence, p.effects, p.base)
		for i, trait := range profile.Aspects {
			profile.Aspects[i].Credit = credits[trait.Aspect]
		}
	}
	return serve.Owner{Profile: profile, Quotes: bestQuotes(evidence)}
}

// attend runs the tower, and gives the owners the vectors of the channels that are served.
func (p *Profiler) attend(owners []serve.Owner, histories [][]*Review) error {
	if !p.network.Trusted() {
		return nil
	}
	out, err := p.Run(towerInputs(p.side, histories, p.network.width(), p.network.aspects()))
	if err != nil {
		return err
	}
	hidden := len(p.heads.Explicit.Output)
	for o, owner := range owners {
		owner.Implicit = slices.Clone(out["implicit"].Row(o)[:len(p.heads.Implicit.Output)])
		for i := range owner.Aspects {
			trait := &owner.Aspects[i]
			trait.Hidden = slices.Clone(out["explicit"].Floats[(o*p.network.aspects()+int(trait.Aspect))*hidden:][:hidden])
			trait.Alone = p.heads.Gamma[trait.Aspect] * p.heads.Explicit.Apply(trait.Hidden, nil)
		}
	}
	return nil
}

func tally(evidence []Evidence) (traits []serve.Trait) {
	for _, e := range evidence {
		for _, attitude := range e.Attitudes {
			i, found := sort.Find(len(traits), func(i int) int { return int(attitude.Aspect - traits[i].Aspect) })
			if !found {
				traits = slices.Insert(traits, i, serve.Trait{Aspect: attitude.Aspect})
			}
			traits[i].Mentions++
			if attitude.Polarity > 0 {
				traits[i].Praise++
			} else if attitude.Polarity < 0 {
				traits[i].Complaints++
			}
		}
	}
	return traits
}
