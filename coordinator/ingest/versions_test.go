package ingest

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/schemas"
)

func TestTheVersionIndexIsAMapInFewBytes(t *testing.T) {
	const versions = 100_000
	random, want := rand.New(rand.NewPCG(1, 1)), map[schemas.Hash]int64{}
	version := func(n int) schemas.Hash {
		hash := hashOf(strconv.Itoa(n))
		hash[8] %= 2 // so that the tables grow large
		return hash
	}
	var index versionIndex
	defer index.close()
	for row := range int64(2 * versions) {
		v := version(random.IntN(versions))
		index.set(v, row)
		want[v] = row
	}
	got := map[schemas.Hash]int64{}
	for n := range versions {
		if row, found := index.get(version(n)); found {
			got[version(n)] = row
		}
	}
	require.Equal(t, want, got)
	require.Less(t, len(index[0].memory)+len(index[1].memory), 18*len(want))
}
