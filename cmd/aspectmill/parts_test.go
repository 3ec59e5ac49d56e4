package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/schemas"
)

func TestProsAndConsAreMinedEachOnItsSide(t *testing.T) {
	const header = "review_id,cons,pros\n"
	inFolder(t, map[string]string{"a.csv": header + "r1,Café 😞 parking,Pension\n", "swapped.csv": header + "r1,Pension,None\n", "moved.csv": header + "r1,None,Pension\n"})
	mined := func(input string) (review schemas.ReviewRow, pairs []string) {
		succeed(t, "", rulesRun+input)
		require.NoError(t, json.Unmarshal([]byte(succeed(t, "", "export out reviews")), &review))
		for line := range strings.Lines(succeed(t, "", "export out pairs")) {
			var pair schemas.Pair
			require.NoError(t, json.Unmarshal([]byte(line), &pair))
			pairs = append(pairs, fmt.Sprint(string([]rune(review.Text)[*pair.AspectStart:*pair.AspectEnd]), " ", pair.Polarity))
		}
		return review, pairs
	}

	review, pairs := mined("a.csv --column text=pros --column text=cons")
	require.Equal(t, "Café 😞 parking\n\nPension", review.Text)
	require.Equal(t, []schemas.TextPart{{Column: "cons", Side: "negative", End: 14}, {Column: "pros", Side: "positive", Start: 16, End: 23}}, review.Parts)
	require.Contains(t, pairs, "Pension positive")

	_, pairs = mined("swapped.csv")
	require.Equal(t, []string{"Pension negative"}, pairs)
	_, pairs = mined("moved.csv")
	require.Equal(t, []string{"Pension positive"}, pairs, "the same text on another side is an edit")
}
