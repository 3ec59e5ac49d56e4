//go:build !amd64

package word2vec

func gather(sum *row, table []row, ids []int32, weights []float32) {
	gatherPlain(sum, table, ids, weights)
}

func scatter(table []row, ids []int32, weights []float32, v *row) {
	scatterPlain(table, ids, weights, v)
}

func dots(out []float32, table []row, ids []int32, v *row) { dotsPlain(out, table, ids, v) }

func prefetch([]row, []int32) {}
