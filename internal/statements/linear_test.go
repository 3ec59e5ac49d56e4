package statements

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func randomFloats(random *rand.Rand, n int) []float32 {
	floats := make([]float32, n)
	for i := range floats {
		floats[i] = float32(random.NormFloat64())
	}
	return floats
}

func TestALayerGivesTheSameBitsAtThreePlacesAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range []struct{ in, out, stride int }{{384, 128, 128}, {384, 96, 384}, {32, 1, 5}, {40, 7, 40}} {
		l := linear{size.in, randomFloats(random, size.in*size.out), randomFloats(random, size.out)}
		x := randomFloats(random, 2*size.stride+size.in)
		want, got := make([]float32, 3*size.out), make([]float32, 3*size.out)
		l.applyAt(want, x, 3, size.stride)
		l.applyThrice(got, x, size.stride)
		require.Equal(t, want, got)
	}
}

func BenchmarkPool(b *testing.B) {
	const pieces, in = 13, 3 * pieceWidth
	random := rand.New(rand.NewPCG(1, 1))
	l, x := linear{in, randomFloats(random, in*phraseWidth), randomFloats(random, phraseWidth)}, randomFloats(random, (pieces+2)*pieceWidth)
	for b.Loop() {
		l.pool(x, pieces, pieceWidth)
	}
}
