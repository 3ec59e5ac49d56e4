// Package baseline holds what APRE is measured against, and the means of comparing two predictors.
package baseline

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/ratings"
)

// Predictor gives a row's stars before clamping.
type Predictor func(*ratings.Row) float64

// Factorise fits matrix factorisation to what the biases leave of the training rows, by stochastic gradient
// descent. The penalty and the number of passes are those that do best on the validation rows.
func Factorise(table *ratings.Table, biases *bias.Plain) Predictor {
	const passes = 40
	known, validation := table.Known(ratings.Training), table.Targets(ratings.Validation)
	var best *factors
	least := math.Inf(1)
	for _, penalty := range []float64{0.03, 0.1, 0.3} {
		f := newFactors(table, biases, known)
		for range passes {
			f.descend(known, penalty)
			if loss := MSE(table.Scale, validation, f.predict); best == nil || loss < least {
				best, least = f.clone(), loss
			}
		}
	}
	return best.predict
}

const rank = 16

type factors struct {
	table   *ratings.Table
	biases  *bias.Plain
	vectors [2][][rank]float64 // by side and owner; zero for those never seen
}

func newFactors(table *ratings.Table, biases *bias.Plain, known []*ratings.Row) *factors {
	f, random := &factors{table: table, biases: biases}, rand.New(rand.NewPCG(1, 1))
	for _, side := range ratings.Sides {
		f.vectors[side] = make([][rank]float64, len(table.IDs[side]))
		for _, row := range known {
			if vector := f.vector(row, side); vector[0] == 0 && !table.Anonymous(row, side) {
				for j := range vector {
					vector[j] = 0.05 * random.NormFloat64()
				}
			}
		}
	}
	return f
}

func (f *factors) vector(row *ratings.Row, side ratings.Side) []float64 {
	return f.vectors[side][row.Owner[side]][:]
}

func (f *factors) predict(row *ratings.Row) float64 {
	return f.biases.Predict(row) + floats.Dot(f.vector(row, ratings.User), f.vector(row, ratings.Item))
}

func (f *factors) descend(rows []*ratings.Row, penalty float64) {
	const rate = 0.02
	for _, row := range rows {
		if f.table.Anonymous(row, ratings.User) {
			continue
		}
		miss := float64(row.Stars) - f.predict(row)
		user, item := f.vector(row, ratings.User), f.vector(row, ratings.Item)
		for j := range rank {
			user[j], item[j] = user[j]+rate*(miss*item[j]-penalty*user[j]), item[j]+rate*(miss*user[j]-penalty*item[j])
		}
	}
}

func (f *factors) clone() *factors {
	twin := *f
	for _, side := range ratings.Sides {
		twin.vectors[side] = append([][rank]float64(nil), f.vectors[side]...)
	}
	return &twin
}
