// Package predictor answers questions about ratings from a published run. It reads only the buckets of profiles
// that a question touches, and never the corpus or BERT.
package predictor

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"sort"
	"strings"

	"aspectmill/coordinator/results"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/store"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Predictor serves one run's model. It is for one goroutine.
type Predictor struct {
	store   store.Store
	model   *serve.Model
	buckets [2][]bucket
	items   []*serve.Profile // all of them, once a recommendation has been asked for
}

// bucket holds what has been read of a stored one.
type bucket struct {
	schemas.Bucket
	loaded   bool
	profiles []serve.Profile
	quotes   []schemas.Quotes
}

// Open returns the predictor of the latest run in the output at a location.
func Open(ctx context.Context, location string) (*Predictor, error) {
	run, err := results.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	if run.Ratings == nil {
		reason := cmp.Or(run.Skipped["ratings"], "--steps left it out")
		return nil, schemas.InputError{Err: fmt.Errorf("the last run in %s did not do the ratings step: %s", location, reason)}
	}
	return New(ctx, run.Store, run.Ratings.Served)
}

// New returns the predictor of a stored model.
func New(ctx context.Context, s store.Store, index schemas.Value[schemas.Served]) (*Predictor, error) {
	served, err := index.Load(ctx, s)
	p := &Predictor{store: s, model: &served.Model}
	for side, buckets := range served.Buckets {
		for _, stored := range buckets {
			p.buckets[side] = append(p.buckets[side], bucket{Bucket: stored})
		}
	}
	return p, err
}

// Predict returns the stars that a user would give an item.
func (p *Predictor) Predict(ctx context.Context, userID, itemID string) (serve.Prediction, error) {
	user, item, err := p.pair(ctx, userID, itemID, false)
	if err != nil {
		return serve.Prediction{}, err
	}
	return p.model.Predict(user.Profile, item.Profile), nil
}

// Explain returns a prediction taken apart.
func (p *Predictor) Explain(ctx context.Context, userID, itemID string) (serve.Explanation, error) {
	user, item, err := p.pair(ctx, userID, itemID, true)
	if err != nil {
		return serve.Explanation{}, err
	}
	return p.model.Explain(user, item), nil
}

// Recommend returns the top items that a user has not reviewed, each with its reasons.
func (p *Predictor) Recommend(ctx context.Context, userID string, top int) ([]serve.Recommendation, error) {
	user, err := p.owner(ctx, ratings.User, userID, true)
	if err != nil {
		return nil, err
	}
	items, err := p.allItems(ctx)
	if err != nil {
		return nil, err
	}
	recommendations := []serve.Recommendation{}
	for i, best := range p.model.Recommend(user.Profile, items, top) {
		item, err := p.owner(ctx, ratings.Item, best.ID, true)
		if err != nil {
			return nil, err
		}
		recommendations = append(recommendations, p.model.Justify(user, item, i+1))
	}
	return recommendations, nil
}

// Users yields every user that has a profile, and holds one bucket of them at a time.
func (p *Predictor) Users(ctx context.Context) iter.Seq2[*serve.Profile, error] {
	return func(yield func(*serve.Profile, error) bool) {
		for i := range p.buckets[ratings.User] {
			b := &p.buckets[ratings.User][i]
			if err := b.load(ctx, p.store); err != nil {
				yield(nil, err)
				return
			}
			for j := range b.profiles {
				if !yield(&b.profiles[j], nil) {
					return
				}
			}
			*b = bucket{Bucket: b.Bucket}
		}
	}
}

func (p *Predictor) allItems(ctx context.Context) ([]*serve.Profile, error) {
	if p.items != nil {
		return p.items, nil
	}
	var items []*serve.Profile
	for i := range p.buckets[ratings.Item] {
		b := &p.buckets[ratings.Item][i]
		if err := b.load(ctx, p.store); err != nil {
			return nil, err
		}
		for j := range b.profiles {
			items = append(items, &b.profiles[j])
		}
	}
	p.items = items
	return items, nil
}

func (p *Predictor) pair(ctx context.Context, userID, itemID string, quoted bool) (user, item serve.Owner, err error) {
	if user, err = p.owner(ctx, ratings.User, userID, quoted); err == nil {
		item, err = p.owner(ctx, ratings.Item, itemID, quoted)
	}
	return user, item, err
}

// owner looks a user or an item up. One that is not there is new.
func (p *Predictor) owner(ctx context.Context, side ratings.Side, id string, quoted bool) (owner serve.Owner, err error) {
	b := &p.buckets[side][workers.Partition(id, len(p.buckets[side]))]
	if err := b.load(ctx, p.store); err != nil {
		return owner, err
	}
	i, found := sort.Find(len(b.profiles), func(i int) int { return strings.Compare(id, b.profiles[i].ID) })
	if !found {
		return serve.Owner{Profile: &serve.Profile{ID: id}}, nil
	}
	if owner.Profile = &b.profiles[i]; !quoted {
		return owner, nil
	}
	if b.quotes == nil {
		if b.quotes, err = b.Quotes.Load(ctx, p.store); err != nil {
			return owner, err
		}
	}
	owner.Quotes = b.quotes[i].Quotes
	return owner, nil
}

func (b *bucket) load(ctx context.Context, s store.Store) (err error) {
	if !b.loaded {
		b.profiles, err = b.Profiles.Load(ctx, s)
		b.loaded = err == nil
	}
	return err
}
