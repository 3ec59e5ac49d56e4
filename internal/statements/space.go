package statements

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// fitSpace returns the map from a sentence encoder's vectors to ours. It shrinks the directions in which one reason's
// wordings differ, such as the kind of product (within-class covariance normalisation), and keeps the widest of the rest.
func fitSpace(sample [][]float32, reasons [][][]float32, random *rand.Rand) (linear, error) {
	var residuals [][]float32
	for _, wordings := range reasons {
		centre := mean(wordings)
		for _, v := range wordings {
			residuals = append(residuals, vek32.Sub(v, centre))
		}
	}
	if len(residuals) < 2 || len(sample) < 2 {
		return linear{}, errors.New("too few labels: some reason needs several clauses")
	}
	spreads, whiten, ok := principalAxes(dense(residuals))
	usual := stat.Mean(spreads, nil)
	whiten.Apply(func(_, axis int, x float64) float64 { return x / math.Sqrt(spreads[axis]+usual) }, whiten)

	var whitened, projection mat.Dense
	whitened.Mul(dense(sample), whiten)
	_, axes, alsoOK := principalAxes(&whitened)
	if !ok || !alsoOK {
		return linear{}, errors.New("the encoder's vectors have no principal axes")
	}
	width := len(spreads)
	projection.Product(whiten, axes.Slice(0, width, width-Dimensions, width), rotation(random))

	space, centre := linear{in: width}, mean(sample)
	for column := range Dimensions {
		row := vek32.FromFloat64(mat.Col(nil, column, &projection))
		space.rows, space.bias = append(space.rows, row...), append(space.bias, -vek32.Dot(row, centre))
	}
	return space, nil
}

// principalAxes returns the variance along each axis, least first, and the axes as columns.
func principalAxes(rows mat.Matrix) (variances []float64, axes *mat.Dense, ok bool) {
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, rows, nil)
	var eigen mat.EigenSym
	axes = &mat.Dense{}
	if ok = eigen.Factorize(&covariance, true); ok {
		eigen.VectorsTo(axes)
		variances = eigen.Values(nil)
	}
	return variances, axes, ok
}

// rotation is a random one. It spreads the variance evenly, so that one scale suits every byte of a Vector.
func rotation(random *rand.Rand) *mat.Dense {
	noise := mat.NewDense(Dimensions, Dimensions, nil)
	noise.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, noise)
	var qr mat.QR
	var q mat.Dense
	qr.Factorize(noise)
	qr.QTo(&q)
	return &q
}

func dense(rows [][]float32) *mat.Dense {
	m := mat.NewDense(len(rows), len(rows[0]), nil)
	for i, row := range rows {
		for j, x := range row {
			m.Set(i, j, float64(x))
		}
	}
	return m
}

func mean(rows [][]float32) []float32 {
	sum := make([]float32, len(rows[0]))
	for _, row := range rows {
		vek32.Add_Inplace(sum, row)
	}
	return vek32.DivNumber(sum, float32(len(rows)))
}

func unit(v []float32) []float32 { return vek32.DivNumber(v, max(vek32.Norm(v), 1e-12)) }
