package word2vec

import "golang.org/x/sys/cpu"

// The assembly is written for 200 values a row, and needs at least one id.
var _ [200]float32 = row{}

func gather(sum *row, table []row, ids []int32, weights []float32) {
	if cpu.X86.HasAVX2 {
		gatherAVX2(sum, &table[0], ids, &weights[0])
	} else {
		gatherPlain(sum, table, ids, weights)
	}
}

func scatter(table []row, ids []int32, weights []float32, v *row) {
	if cpu.X86.HasAVX2 {
		scatterAVX2(&table[0], ids, &weights[0], v)
	} else {
		scatterPlain(table, ids, weights, v)
	}
}

func dots(out []float32, table []row, ids []int32, v *row) {
	if cpu.X86.HasAVX2 {
		dotsAVX2(&out[0], &table[0], ids, v)
	} else {
		dotsPlain(out, table, ids, v)
	}
}

//go:noescape
func gatherAVX2(sum, table *row, ids []int32, weights *float32)

//go:noescape
func scatterAVX2(table *row, ids []int32, weights *float32, v *row)

//go:noescape
func dotsAVX2(out *float32, table *row, ids []int32, v *row)

// prefetch asks for the rows to be brought into the cache.
//
//go:noescape
func prefetch(table []row, ids []int32)
