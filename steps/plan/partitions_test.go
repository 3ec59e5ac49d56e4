package plan

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/schemas"
)

func TestSlicesShareAPartitionEvenly(t *testing.T) {
	require.Equal(t, []Slice{{}}, (&Run{Corpus: Corpus{Reviews: 10_000_000}}).Slices())
	r := &Run{Corpus: Corpus{Reviews: 100_000_000}}
	slices, ids := r.Slices(), 0
	require.Len(t, slices, 7)
	sizes := make([]int, len(slices))
	for n := 0; ids < 1400; n++ {
		id := fmt.Sprint("user ", n)
		if schemas.Partition(id, r.Partitions()) != 5 {
			continue
		}
		ids++
		holders := 0
		for i, slice := range slices {
			if slice.Has(id) {
				holders, sizes[i] = holders+1, sizes[i]+1
			}
		}
		require.Equal(t, 1, holders)
	}
	for _, size := range sizes {
		require.InDelta(t, 200, size, 50)
	}
}
