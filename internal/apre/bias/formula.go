package bias

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"aspectmill/internal/apre/ratings"
)

// Formula gives any one owner its bias from its own ratings, so that no process need hold everyone's.
//
// It repeats the fit's last steps. A user's leans come from its ratings less the items' leans in the table that was
// fitted. An item's then come from its ratings less its users' leans.
type Formula struct {
	Base
	Means   Leans      // of each view's signal
	Usual   [2]float64 // by side: the mean log number of reviews
	Weights []float64  // of the corrections
}

// Leans are an owner's plain biases, by view.
type Leans [viewCount]float64

// ItemLeans returns those of the fitted table's items, by id.
func (b *Blend) ItemLeans() map[string]Leans {
	leans := make(map[string]Leans, len(b.Biases[ratings.Item]))
	for item, id := range b.views.table.IDs[ratings.Item] {
		leans[id] = b.views.leans(ratings.Item, int32(item))
	}
	return leans
}

// Pair sums one user's ratings of one item, in millionths so that their order does not matter.
type Pair struct {
	Ratings int
	signals [signalCount]int64
}

const millionths = 1e6

// Add counts a rating.
func (p *Pair) Add(stars, textStars float32, scale ratings.Scale) {
	p.Ratings++
	for s, value := range signals(stars, textStars, scale) {
		p.signals[s] += int64(math.Round(value * millionths))
	}
}

// Surplus is how far some of an owner's ratings lie above what the other side leads one to expect.
type Surplus struct {
	Ratings int
	Weight  float64
	Sums    Leans
}

// Merge adds more of the owner's ratings.
func (s *Surplus) Merge(other Surplus) {
	s.Ratings, s.Weight = s.Ratings+other.Ratings, s.Weight+other.Weight
	floats.Add(s.Sums[:], other.Sums[:])
}

// Surplus returns a pair's, given the other side's leans.
func (f *Formula) Surplus(pair Pair, other Leans) Surplus {
	n, weight := float64(pair.Ratings), float64(ratings.WeightOf(pair.Ratings))
	s := Surplus{Ratings: pair.Ratings, Weight: n * weight}
	for view := range viewCount {
		s.Sums[view] = weight * (float64(pair.signals[view/2])/millionths - n*(f.Means[view]+other[view]))
	}
	return s
}

// Solve returns the bias of an owner with that surplus in all, and its leans.
func (f *Formula) Solve(side ratings.Side, s Surplus) (_ Bias, leans Leans) {
	for view := range viewCount {
		leans[view] = s.Sums[view] / (s.Weight + f.Penalties.of(view)[side])
	}
	return f.bias(side, traitsOf(leans, math.Log1p(float64(s.Ratings)), f.Usual[side])), leans
}

func (f *Formula) bias(side ratings.Side, traits [traitCount]float64) Bias {
	lean, correction := traits[0], floats.Dot(f.Weights[int(side)*traitCount:][:traitCount], traits[:])
	return Bias{Offset: lean + correction + f.Weights[bendFeature]*lean*lean, Lean: lean}
}
