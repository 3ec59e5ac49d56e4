package bias

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"aspectmill/internal/apre/ratings"
)

// Bias is what a user or an item adds to a rating. The zero value is one about which nothing is known.
type Bias struct {
	Offset  float64 // stars above Base.Stars
	Lean    float64 // the plain bias, for Base.Joint
	Reviews int32   // how many ratings it rests on
}

// Base is the part of the biases that belongs to no user or item.
type Base struct {
	Stars       float64 // what an unknown user gives an unknown item
	Interaction float64
	Penalties   Penalties
	Scale       ratings.Scale
}

// Joint is what two biases add beyond their sum. It is mostly negative for like signs:
// a generous user cannot give a well-liked item more than the top of the scale.
func (b Base) Joint(user, item Bias) float64 { return b.Interaction * user.Lean * item.Lean }

// Predict returns the stars before clamping.
func (b Base) Predict(user, item Bias) float64 {
	return b.Stars + user.Offset + item.Offset + b.Joint(user, item)
}

// Blend is the biases that APRE serves: plain ones, corrected by what else an owner's reviews show.
type Blend struct {
	Base
	Biases [2][]Bias // by side and owner
}

// Row returns the row's stars before clamping.
func (b *Blend) Row(row *ratings.Row) float64 {
	return b.Predict(b.Biases[ratings.User][row.Owner[ratings.User]], b.Biases[ratings.Item][row.Owner[ratings.Item]])
}

// FitBlend fits biases on the given folds. The corrections are learnt on the given sample of those folds' rows,
// each seen through biases fitted without its fold. The second result is what those leave of each one's stars.
func FitBlend(table *ratings.Table, folds ratings.Folds, sample []*ratings.Row) (*Blend, []float64) {
	penalties, known := Tune(table, folds), table.Known(folds)
	features, misses := make([][featureCount]float64, len(sample)), make([]float64, len(sample))
	for fold := range folds.Each() {
		rest := table.Known(folds &^ fold)
		views := fitViews(table, rest, penalties, float64(len(known))/float64(max(len(rest), 1)))
		for i, row := range sample {
			if row.Fold == fold {
				features[i], misses[i] = views.features(row), stars(row)-views.plain().Predict(row)
			}
		}
	}
	weights, intercept := ridge(sample, features, misses)
	for i := range misses {
		misses[i] -= intercept + floats.Dot(weights, features[i][:])
	}
	return fitViews(table, known, penalties, 1).blend(weights, intercept, penalties), misses
}

// An owner is seen through three signals at two strengths of shrinkage, and through its number of reviews.
// One more feature, the squared sum of the plain biases, bends the prediction near the ends of the scale.
const (
	viewCount    = 3 * 2
	traitCount   = viewCount + 2
	featureCount = 2*traitCount + 1
)

type views struct {
	fits    [viewCount]*Plain
	reviews [2][]int32
	stretch float64 // makes the counts of a part of the rows comparable with those of all
}

func fitViews(table *ratings.Table, rows []*ratings.Row, penalties Penalties, stretch float64) *views {
	top := 0.0
	v := &views{stretch: stretch}
	for _, side := range ratings.Sides {
		v.reviews[side] = make([]int32, len(table.IDs[side]))
		for _, row := range rows {
			top = max(top, stars(row))
			if !table.Anonymous(row, side) {
				v.reviews[side][row.Owner[side]]++
			}
		}
	}
	// Whether someone gives full marks is a habit, and steadier than their mean, which one bad day drags down.
	fullMarks := func(row *ratings.Row) float64 { return indicator(stars(row) == top) }
	textStars := func(row *ratings.Row) float64 { return float64(row.TextStars) }
	light := Penalties{penalties[ratings.User] / 3, penalties[ratings.Item] / 3}
	for i, value := range []signal{stars, fullMarks, textStars} {
		v.fits[2*i], v.fits[2*i+1] = fitPlain(table, rows, value, penalties), fitPlain(table, rows, value, light)
	}
	return v
}

func (v *views) plain() *Plain { return v.fits[0] }

// traits are all zero for an owner with no reviews. The first is the plain bias.
func (v *views) traits(side ratings.Side, owner int32) (traits [traitCount]float64) {
	for i, fit := range v.fits {
		traits[i] = fit.bias[side][owner]
	}
	reviews := float64(v.reviews[side][owner])
	traits[viewCount], traits[viewCount+1] = math.Log1p(reviews*v.stretch), indicator(reviews > 0)
	return traits
}

func (v *views) features(row *ratings.Row) (features [featureCount]float64) {
	user, item := v.traits(ratings.User, row.Owner[ratings.User]), v.traits(ratings.Item, row.Owner[ratings.Item])
	copy(features[:], user[:])
	copy(features[traitCount:], item[:])
	features[featureCount-1] = (user[0] + item[0]) * (user[0] + item[0])
	return features
}

// blend folds the regression into one offset for each owner.
func (v *views) blend(weights []float64, intercept float64, penalties Penalties) *Blend {
	bend := weights[featureCount-1]
	b := &Blend{Base: Base{Stars: v.plain().Mean + intercept, Interaction: 2 * bend, Penalties: penalties, Scale: v.plain().table.Scale}}
	for _, side := range ratings.Sides {
		b.Biases[side] = make([]Bias, len(v.reviews[side]))
		for owner, reviews := range v.reviews[side] {
			traits := v.traits(side, int32(owner))
			lean, correction := traits[0], floats.Dot(weights[int(side)*traitCount:][:traitCount], traits[:])
			b.Biases[side][owner] = Bias{Offset: lean + correction + bend*lean*lean, Lean: lean, Reviews: reviews}
		}
	}
	return b
}

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
