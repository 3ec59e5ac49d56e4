package word2vec

// Training is three operations on chosen rows of a table. These plain versions define them; the assembly adds
// and rounds in the same order. The float32 conversions forbid fused multiply-adds, which round differently.

type row [Dim]float32

const lanes = 8

// gatherPlain sets sum to Σ weights[i] · table[ids[i]].
func gatherPlain(sum *row, table []row, ids []int32, weights []float32) {
	*sum = row{}
	for i, id := range ids {
		for j, x := range &table[id] {
			sum[j] += float32(weights[i] * x)
		}
	}
}

// scatterPlain adds weights[i] · v to table[ids[i]].
func scatterPlain(table []row, ids []int32, weights []float32, v *row) {
	for i, id := range ids {
		target := &table[id]
		for j, x := range v {
			target[j] += float32(weights[i] * x)
		}
	}
}

// dotsPlain sets out[i] to table[ids[i]] · v.
func dotsPlain(out []float32, table []row, ids []int32, v *row) {
	for i, id := range ids {
		var s [lanes]float32
		for j, x := range &table[id] {
			s[j%lanes] += float32(x * v[j])
		}
		out[i] = ((s[0] + s[4]) + (s[1] + s[5])) + ((s[2] + s[6]) + (s[3] + s[7]))
	}
}
