package suaex

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/mat"
)

// matrix is a list of rows of equal length.
type matrix [][]float32

func newMatrix(rows, columns int) matrix {
	m, values := make(matrix, rows), make([]float32, rows*columns)
	for i := range m {
		m[i] = values[i*columns : (i+1)*columns : (i+1)*columns]
	}
	return m
}

func (m matrix) clone() matrix {
	out := make(matrix, len(m))
	for i, row := range m {
		out[i] = slices.Clone(row)
	}
	return out
}

func (m matrix) transposed() matrix {
	t := newMatrix(len(m[0]), len(m))
	for i, row := range m {
		for j, x := range row {
			t[j][i] = x
		}
	}
	return t
}

// products returns the dot product of each row of a with each row of b: [len(a), len(b)].
func products(a, b matrix) matrix {
	const block = 32 // rows of a that stay in the cache while b goes by
	out := newMatrix(len(a), len(b))
	for start := 0; start < len(a); start += block {
		for j, right := range b {
			for i := start; i < min(start+block, len(a)); i++ {
				out[i][j] = vek32.Dot(a[i], right)
			}
		}
	}
	return out
}

// flat returns some rows end to end.
func (m matrix) flat(rows []int) (values []float32) {
	for _, i := range rows {
		values = append(values, m[i]...)
	}
	return values
}

// mean returns the mean row.
func (m matrix) mean() []float32 {
	mean := make([]float32, len(m[0]))
	for _, row := range m {
		addScaled(mean, 1/float32(len(m)), row)
	}
	return mean
}

// centre subtracts the mean row from every row, and returns it.
func (m matrix) centre() []float32 {
	mean := m.mean()
	for _, row := range m {
		addScaled(row, -1, mean)
	}
	return mean
}

// standardise makes scores comparable: each row gets a mean of 0, and the whole a variance of 1.
func (m matrix) standardise() matrix {
	var squares float32
	for _, row := range m {
		vek32.SubNumber_Inplace(row, vek32.Mean(row))
		squares += vek32.Dot(row, row)
	}
	for _, row := range m {
		vek32.MulNumber_Inplace(row, 1/(sqrt(squares/float32(len(m)*len(row)))+tiny))
	}
	return m
}

// tiny keeps divisions finite.
const tiny = 1e-6

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func addScaled(to []float32, weight float32, v []float32) {
	for i, x := range v {
		to[i] += weight * x
	}
}

// unit scales v to length 1 in place. A zero vector stays zero.
func unit(v []float32) []float32 {
	vek32.MulNumber_Inplace(v, 1/max(vek32.Norm(v), tiny))
	return v
}

// softmax returns weights that sum to 1, in proportion to exp(sharpness · x).
func softmax(v []float32, sharpness float32) []float32 {
	weights, top := make([]float32, len(v)), slices.Max(v)
	var total float32
	for i, x := range v {
		weights[i] = float32(math.Exp(float64(sharpness * (x - top))))
		total += weights[i]
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}

// argmax returns the index of the greatest value, the first among equals.
func argmax(v []float32) int { return slices.Index(v, slices.Max(v)) }

// greatest returns the indexes of the n greatest values, in falling order.
func greatest(v []float32, n int) []int {
	top := make([]int, 0, n+1)
	for i, x := range v {
		if len(top) == n && x <= v[top[n-1]] {
			continue
		}
		at, _ := slices.BinarySearchFunc(top, i, func(a, b int) int { return cmp.Or(cmp.Compare(v[b], v[a]), a-b) })
		top = slices.Insert(top, at, i)
		top = top[:min(n, len(top))]
	}
	return top
}

// ridge is least squares with a penalty on the weights, prepared for one set of examples and any targets.
type ridge struct {
	features matrix // [features, examples]
	factor   mat.Cholesky
}

// newRidge takes examples as rows.
func newRidge(examples matrix, penalty float32) (*ridge, error) {
	r := &ridge{features: examples.transposed()}
	gram := mat.NewSymDense(len(r.features), nil)
	for i, row := range products(r.features, r.features) {
		row[i] += penalty
		for j := i; j < len(row); j++ {
			gram.SetSym(i, j, float64(row[j]))
		}
	}
	if !r.factor.Factorize(gram) {
		return nil, errors.New("cannot fit the categories: the vectors hold values that are not numbers")
	}
	return r, nil
}

// regress is a ridge regression for one set of targets. It returns weights as [outputs, features].
func regress(examples matrix, penalty float32, targets matrix) (matrix, error) {
	regression, err := newRidge(examples, penalty)
	if err != nil {
		return nil, err
	}
	return regression.solve(targets)
}

// solve takes targets as [examples, outputs] and returns weights as [outputs, features].
func (r *ridge) solve(targets matrix) (matrix, error) {
	weights := products(targets.transposed(), r.features)
	for _, row := range weights {
		var solution mat.VecDense
		right := mat.NewVecDense(len(row), nil)
		for i, x := range row {
			right.SetVec(i, float64(x))
		}
		if err := r.factor.SolveVecTo(&solution, right); err != nil {
			return nil, err
		}
		for i := range row {
			row[i] = float32(solution.AtVec(i))
		}
	}
	return weights, nil
}
