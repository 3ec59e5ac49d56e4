// Package impact measures what praise of an aspect, or a complaint about it, does to a review's stars.
//
// It regresses the stars on which aspects a review praises and complains of, so each effect is "other things
// equal": a complaint that only ever comes with a worse one costs little. All it needs are integer counts that merge.
package impact

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Stance is what a review says of an aspect, by its index in the caller's list.
type Stance struct {
	Aspect    int
	Complaint bool // false is praise
}

// feature numbers the regression's columns. Column 0 is the intercept.
func (s Stance) feature() int {
	if s.Complaint {
		return 2 + 2*s.Aspect
	}
	return 1 + 2*s.Aspect
}

// unit is how many steps a star is counted in.
const unit = 100

// Counts are the sums that the regression needs.
type Counts struct {
	Together []int64 // reviews with both of two features: the lower triangle, row by row
	Stars    []int64 // by feature, in units
	Squares  []int64
}

// NewCounts returns empty counts for that many aspects.
func NewCounts(aspects int) *Counts {
	n := 1 + 2*aspects
	return &Counts{Together: make([]int64, triangle(n, 0)), Stars: make([]int64, n), Squares: make([]int64, n)}
}

func triangle(row, column int) int { return row*(row+1)/2 + column }

// Add counts a rated review. Saying a thing twice is the same as saying it once.
func (c *Counts) Add(stars float64, stances []Stance) {
	features := []int{0}
	for _, stance := range stances {
		features = append(features, stance.feature())
	}
	slices.Sort(features)
	features = slices.Compact(features)
	y := int64(math.Round(stars * unit))
	for i, row := range features {
		c.Stars[row] += y
		c.Squares[row] += y * y
		for _, column := range features[:i+1] {
			c.Together[triangle(row, column)]++
		}
	}
}

// Merge adds counts over the same aspects. The zero value takes any.
func (c *Counts) Merge(other Counts) {
	if c.Stars == nil {
		*c = *NewCounts(len(other.Stars) / 2)
	}
	for i, n := range other.Together {
		c.Together[i] += n
	}
	for i := range other.Stars {
		c.Stars[i] += other.Stars[i]
		c.Squares[i] += other.Squares[i]
	}
}

// Effect is the change in a review's stars that comes with a stance.
type Effect struct {
	Stars   float64
	Margin  float64 // half the width of its 95% interval
	Reviews int64
}

// Measured reports whether enough reviews take the stance for its effect to be worth stating.
func (e Effect) Measured() bool { return e.Reviews >= 5 }

// Aspect is the effects of the two stances on an aspect.
type Aspect struct{ Praise, Complaint Effect }

// Of returns the effect of one of them.
func (a Aspect) Of(stance Stance) Effect {
	if stance.Complaint {
		return a.Complaint
	}
	return a.Praise
}

// penalty shrinks an effect as that many reviews in which it made no difference would.
const penalty = 4

// Fit solves the regression, and returns the effects by aspect.
func (c *Counts) Fit() ([]Aspect, error) {
	n := len(c.Stars)
	aspects := make([]Aspect, n/2)
	if n == 0 || c.Together[0] == 0 {
		return aspects, nil
	}
	reviews := float64(c.Together[0])
	gram, moments := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for row := range n {
		moments.SetVec(row, float64(c.Stars[row])/unit)
		for column := range row + 1 {
			gram.SetSym(row, column, float64(c.Together[triangle(row, column)]))
		}
		if row > 0 {
			gram.SetSym(row, row, gram.At(row, row)+penalty)
		}
	}
	var factors mat.Cholesky
	var inverse mat.SymDense
	if !factors.Factorize(gram) || factors.InverseTo(&inverse) != nil {
		return nil, errors.New("the counts of praise and complaints contradict each other")
	}
	var weights mat.VecDense
	weights.MulVec(&inverse, moments)
	noise := max(0, float64(c.Squares[0])/unit/unit-mat.Dot(&weights, moments)) / reviews
	effect := func(stance Stance) Effect {
		f := stance.feature()
		count := c.Together[triangle(f, f)]
		// Those who complain disagree more than the rest, so the interval takes their own spread where it is wider.
		margin := 1.96 * math.Sqrt(max(noise, c.spread(f))*inverse.At(f, f))
		return Effect{Stars: weights.AtVec(f), Margin: margin, Reviews: count}
	}
	for a := range aspects {
		aspects[a] = Aspect{Praise: effect(Stance{a, false}), Complaint: effect(Stance{a, true})}
	}
	return aspects, nil
}

// spread is the variance of the stars of the reviews with a feature.
func (c *Counts) spread(feature int) float64 {
	n := float64(max(c.Together[triangle(feature, feature)], 1))
	mean := float64(c.Stars[feature]) / unit / n
	return float64(c.Squares[feature])/unit/unit/n - mean*mean
}

// Cost returns the stars that the effect takes away, and the ends of its interval. They are nil unless it is measured.
func (e Effect) Cost() (cost, low, high *float64) {
	if !e.Measured() {
		return nil, nil, nil
	}
	return new(-e.Stars), new(-e.Stars - e.Margin), new(-e.Stars + e.Margin)
}
