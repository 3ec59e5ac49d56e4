package word2vec

import "math"

// splitMix is the SplitMix64 generator, which the compiler inlines into the training loop.
type splitMix uint64

func (s *splitMix) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// keepChances thins out frequent words, which say little about their neighbours.
func keepChances(counts []int64) []uint32 {
	var total float64
	for _, count := range counts {
		total += float64(count)
	}
	keep := make([]uint32, len(counts))
	for i, count := range counts {
		ratio := subsample * total / float64(count)
		keep[i] = uint32(min(1, math.Sqrt(ratio)+ratio) * math.MaxUint32)
	}
	return keep
}

// aliasTable draws from a discrete distribution with one look-up (Walker's method).
type aliasTable []struct {
	own   uint32 // the chance, out of 2³², that a draw of this slot keeps it
	alias int32
}

// newNoise is the distribution of negative samples: counts to the power ¾.
func newNoise(counts []int64) aliasTable {
	shares := make([]float64, len(counts))
	var total float64
	for i, count := range counts {
		shares[i] = math.Sqrt(float64(count) * math.Sqrt(float64(count)))
		total += shares[i]
	}
	table := make(aliasTable, len(counts))
	var under, over []int32
	file := func(i int32) {
		if shares[i] < 1 {
			under = append(under, i)
		} else {
			over = append(over, i)
		}
	}
	for i := range shares {
		shares[i] *= float64(len(counts)) / total
		table[i].alias = int32(i)
		file(int32(i))
	}
	for len(under) > 0 && len(over) > 0 {
		small, large := under[0], over[0]
		under, over = under[1:], over[1:]
		table[small].own, table[small].alias = uint32(shares[small]*math.MaxUint32), large
		shares[large] -= 1 - shares[small]
		file(large)
	}
	return table
}

// draw takes the slot from the high half of the random bits and the toss from the low half.
func (t aliasTable) draw(random uint64) int32 {
	slot := (random >> 32) * uint64(len(t)) >> 32
	drawn := t[slot].alias
	if uint32(random) < t[slot].own {
		drawn = int32(slot)
	}
	return drawn
}
