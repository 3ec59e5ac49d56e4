package bias

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"aspectmill/internal/apre/ratings"
)

// ridgePenalty is in ratings: a correction needs about that many behind it to get half its weight.
const ridgePenalty = 300

// ridge regresses y on the features, each penalised in proportion to its variance.
func ridge(rows []*ratings.Row, features [][featureCount]float64, y []float64) (weights []float64, intercept float64) {
	mean, total := make([]float64, featureCount), 0.0
	for i, row := range rows {
		floats.AddScaled(mean, float64(row.Weight), features[i][:])
		intercept += float64(row.Weight) * y[i]
		total += float64(row.Weight)
	}
	total = max(total, 1)
	floats.Scale(1/total, mean)
	gram, moments, centred := mat.NewSymDense(featureCount, nil), mat.NewVecDense(featureCount, nil), mat.NewVecDense(featureCount, nil)
	for i, row := range rows {
		floats.SubTo(centred.RawVector().Data, features[i][:], mean)
		gram.SymRankOne(gram, float64(row.Weight), centred)
		moments.AddScaledVec(moments, float64(row.Weight)*y[i], centred)
	}
	for j := range featureCount {
		gram.SetSym(j, j, gram.At(j, j)*(1+ridgePenalty/total)+1) // the 1 holds down a feature that hardly varies
	}
	solution := mat.NewVecDense(featureCount, nil)
	var factors mat.Cholesky
	if !factors.Factorize(gram) || factors.SolveVecTo(solution, moments) != nil {
		solution.Zero() // no correction is always a valid answer
	}
	weights = solution.RawVector().Data
	return weights, intercept/total - floats.Dot(weights, mean)
}
