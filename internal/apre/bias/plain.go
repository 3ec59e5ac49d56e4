// Package bias fits the b_u and b_t of the paper's rating formula.
//
// The paper learns them by gradient descent beside everything else. Here they are solved first, with tuned
// penalties, and the network learns what they leave: on real reviews they are most of what can be predicted.
package bias

import (
	"math"
	"slices"

	"aspectmill/internal/apre/ratings"
)

// Penalties shrink a bias as that many ratings at the mean would, by side.
type Penalties [2]float64

// Plain is the mean plus a bias for each user and each item.
type Plain struct {
	table *ratings.Table
	Mean  float64
	bias  [2][]float64 // by side and owner
}

// signal is a number that a rating gives.
type signal func(*ratings.Row) float64

func stars(row *ratings.Row) float64 { return float64(row.Stars) }

// FitPlain fits biases to the stars of the given rows.
func FitPlain(table *ratings.Table, rows []*ratings.Row, penalties Penalties) *Plain {
	return fitPlain(table, rows, stars, penalties)
}

// fitPlain solves each side given the other, in turn.
func fitPlain(table *ratings.Table, rows []*ratings.Row, value signal, penalties Penalties) *Plain {
	const rounds = 3
	p := &Plain{table: table}
	var weight [2][]float64
	for _, side := range ratings.Sides {
		p.bias[side], weight[side] = make([]float64, len(table.IDs[side])), make([]float64, len(table.IDs[side]))
	}
	values, total := make([]float64, len(rows)), math.SmallestNonzeroFloat64
	for i, row := range rows {
		values[i] = value(row)
		p.Mean += float64(row.Weight) * values[i]
		total += float64(row.Weight)
		for _, side := range ratings.Sides {
			weight[side][row.Owner[side]] += float64(row.Weight)
		}
	}
	p.Mean /= total
	for range rounds {
		for _, side := range []ratings.Side{ratings.Item, ratings.User} {
			own, other := p.bias[side], p.bias[side.Other()]
			clear(own)
			for i, row := range rows {
				own[row.Owner[side]] += float64(row.Weight) * (values[i] - p.Mean - other[row.Owner[side.Other()]])
			}
			for owner := range own {
				own[owner] /= weight[side][owner] + penalties[side]
			}
		}
	}
	// A placeholder's lean was needed to see the items clearly, but it is nobody's.
	for user, placeholder := range table.Placeholder {
		if placeholder {
			p.bias[ratings.User][user] = 0
		}
	}
	return p
}

// Predict returns the row's stars before clamping.
func (p *Plain) Predict(row *ratings.Row) float64 {
	return p.Mean + p.bias[ratings.User][row.Owner[ratings.User]] + p.bias[ratings.Item][row.Owner[ratings.Item]]
}

// Tune picks the penalties by cross-validation over the given folds, a side at a time.
func Tune(table *ratings.Table, folds ratings.Folds) Penalties {
	const enough = 50_000 // targets to judge by
	var known, targets [][]*ratings.Row
	judged := 0
	for fold := range folds.Each() {
		if judged < enough {
			inFold := slices.DeleteFunc(table.Known(folds), func(row *ratings.Row) bool { return row.Fold != fold })
			known, targets, judged = append(known, table.Known(folds&^fold)), append(targets, inFold), judged+len(inFold)
		}
	}
	best, least := Penalties{8, 8}, math.Inf(1)
	for _, side := range ratings.Sides {
		for _, penalty := range []float64{1, 2, 4, 8, 16, 32} {
			candidate, loss := best, 0.0
			candidate[side] = penalty
			for k := range known {
				plain := FitPlain(table, known[k], candidate)
				for _, row := range targets[k] {
					miss := plain.Predict(row) - stars(row)
					loss += float64(row.Weight) * miss * miss
				}
			}
			if loss < least {
				best, least = candidate, loss
			}
		}
	}
	return best
}
