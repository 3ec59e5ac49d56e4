package bias

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"aspectmill/internal/apre/ratings"
)

// An owner's traits are its bias in three signals, each at two strengths of shrinkage, and then these.
const (
	viewCount = 3 * 2

	busyTrait  = viewCount     // its log number of reviews, less the usual
	knownTrait = viewCount + 1 // it has any
	traitCount = viewCount + 2
)

// A rating's features are its user's traits, its item's, and then these.
const (
	bendFeature          = 2*traitCount + iota // the squared sum of the plain biases, for the ends of the scale
	anonymousFeature                           // the user is a placeholder
	anonymousItemFeature                       // and then, the item's plain bias
	featureCount
)

// flag is a yes among the features. It is the size of a usual bias, so that one penalty suits both.
const flag = 0.3

// views are what some rows show of each owner.
type views struct {
	table *ratings.Table
	fits  [viewCount]*Plain
	busy  [2][]float64 // by side and owner: log(1 + reviews)
	usual [2]float64   // its mean over the rows
}

func fitViews(table *ratings.Table, rows []*ratings.Row, penalties Penalties) *views {
	v, d := &views{table: table}, newDesign(table, rows)
	for _, side := range ratings.Sides {
		v.busy[side], v.usual[side] = countReviews(table, rows, side)
	}
	// Whether someone gives full marks is a habit, and steadier than their mean, which one bad day drags down.
	fullMarks := func(row *ratings.Row) float64 {
		if stars(row) == table.Scale.Max {
			return 1
		}
		return 0
	}
	textStars := func(row *ratings.Row) float64 { return float64(row.TextStars) }
	light := Penalties{penalties[ratings.User] / 3, penalties[ratings.Item] / 3}
	for i, signal := range []func(*ratings.Row) float64{stars, fullMarks, textStars} {
		values := d.values(signal)
		v.fits[2*i], v.fits[2*i+1] = d.fit(values, penalties), d.fit(values, light)
	}
	return v
}

func countReviews(table *ratings.Table, rows []*ratings.Row, side ratings.Side) (busy []float64, usual float64) {
	busy = make([]float64, len(table.IDs[side]))
	for _, row := range rows {
		if !table.Anonymous(row, side) {
			busy[row.Owner[side]]++
		}
	}
	total := max(floats.Sum(busy), 1)
	for owner, reviews := range busy {
		busy[owner] = math.Log1p(reviews)
		usual += reviews * busy[owner] / total
	}
	return busy, usual
}

func (v *views) plain() *Plain { return v.fits[0] }

// traits are all zero for an owner with no reviews. The first is the plain bias.
func (v *views) traits(side ratings.Side, owner int32) (traits [traitCount]float64) {
	if busy := v.busy[side][owner]; busy > 0 {
		for i, fit := range v.fits {
			traits[i] = fit.bias[side][owner]
		}
		traits[busyTrait], traits[knownTrait] = busy-v.usual[side], flag
	}
	return traits
}

func (v *views) features(row *ratings.Row) (features [featureCount]float64) {
	user, item := v.traits(ratings.User, row.Owner[ratings.User]), v.traits(ratings.Item, row.Owner[ratings.Item])
	copy(features[:], user[:])
	copy(features[traitCount:], item[:])
	features[bendFeature] = (user[0] + item[0]) * (user[0] + item[0])
	if v.table.Anonymous(row, ratings.User) {
		// It counts as known too, or what anonymous reviewers do would be put down to new users.
		features[knownTrait], features[anonymousFeature], features[anonymousItemFeature] = flag, flag, item[0]
	}
	return features
}

// blend folds the regression into one offset for each owner.
func (v *views) blend(weights []float64, intercept float64, penalties Penalties) *Blend {
	base, bend := v.plain().Mean+intercept, weights[bendFeature]
	b := &Blend{Base: Base{
		Mean: v.plain().Mean, Stars: base, Interaction: 2 * bend, Penalties: penalties, Scale: v.table.Scale,
		AnonymousStars: base + flag*(weights[knownTrait]+weights[anonymousFeature]), AnonymousInteraction: weights[anonymousItemFeature],
	}}
	for _, side := range ratings.Sides {
		b.Biases[side] = make([]Bias, len(v.busy[side]))
		for owner := range b.Biases[side] {
			traits := v.traits(side, int32(owner))
			lean, correction := traits[0], floats.Dot(weights[int(side)*traitCount:][:traitCount], traits[:])
			b.Biases[side][owner] = Bias{Offset: lean + correction + bend*lean*lean, Lean: lean, Anonymous: side == ratings.User && v.table.Placeholder[owner]}
		}
	}
	return b
}
