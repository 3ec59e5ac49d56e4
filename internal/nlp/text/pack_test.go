package text

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzPackedTokensComeBack(f *testing.F) {
	f.Add("The &#34;pro&#34; knobs weren't sturdy 😍<br />Nice tone.")
	f.Add("\x02\x01\x01\x00\x00\x02\x7f\x00")
	f.Fuzz(func(t *testing.T, review string) {
		for _, sentence := range append(Analyze(review).Sentences, Segment(review).Sentences...) {
			packed, err := sentence.Tokens.AppendBinary(nil)
			require.NoError(t, err)
			var unpacked Tokens
			require.NoError(t, unpacked.UnmarshalBinary(packed))
			require.Equal(t, sentence.Tokens, unpacked)
			require.Error(t, unpacked.UnmarshalBinary(packed[:len(packed)-1]))
		}
		require.NotPanics(t, func() { _ = new(Tokens).UnmarshalBinary([]byte(review)) })
	})
}
