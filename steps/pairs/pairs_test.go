package pairs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/gc"
	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/aspe"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

// hardCases are faults that users have met in tools like this one. A pair is written as the
// aspect's words, where they start, and the opinion, with "not" if it is negated.
var hardCases = []struct {
	text  string
	pairs []string
}{
	{"Amazing sound and quality, all in one headset.", []string{"sound@8 amazing", "quality@18 amazing"}},
	{"Sound quality is superior and comfort is excellent.", []string{"Sound quality@0 superior", "comfort@30 excellent"}},
	{"The screen is bright but the hinge is weak.", []string{"screen@4 bright", "hinge@29 weak"}},
	{"The old cable was bad. The new cable is good.", []string{"cable@8 bad", "cable@31 good"}},
	{"The tuner isn't accurate.", []string{"tuner@4 not accurate"}},
	{"The tuner isn’t accurate.", []string{"tuner@4 not accurate"}},
	{"The tuner isnt accurate.", []string{"tuner@4 not accurate"}},
	{"The case is not sturdy but the latch is good.", []string{"case@4 not sturdy", "latch@31 good"}},
	{"The strap is soft and durable.", []string{"strap@4 soft", "strap@4 durable"}},
	{"It is great.", []string{"ItemTok great"}},
	{"GREAT PRICE!!!The knobs are flimsy", []string{"PRICE@6 great", "knobs@18 flimsy"}},
	{"😍 The strap is soft.", []string{"strap@6 soft"}},
	{"The &#34;pro&#34; clip is weak.<br />Nice tone.", []string{"clip@18 weak", "tone@42 nice"}},
	{strings.Repeat("We drove to town on Monday. ", 500) + "The zipper is flimsy.", []string{"zipper@14004 flimsy"}},
	{"Great strap.", []string{"strap@6 great"}},
	{"Great strap.", []string{"strap@6 great"}},
}

func TestHardCasesWithEveryExtractor(t *testing.T) {
	var rows []map[string]string
	for i, hard := range hardCases {
		rows = append(rows, map[string]string{"review_id": fmt.Sprint(i), "text": hard.text})
	}
	j := jobtest.Write(jobtest.New(t), rows)
	for _, j.Pairs.Extractor = range []aspe.Extractor{aspe.Rules, aspe.Tagger, aspe.Both} {
		j.Run()
		found := map[string][]string{}
		for _, pair := range jobtest.Rows(j, schemas.Pairs) {
			found[pair.ReviewID] = append(found[pair.ReviewID], spell(pair))
			if pair.Negated {
				require.Equal(t, "negative", pair.Polarity)
			}
			if pair.Opinion == "flimsy" {
				require.Contains(t, []string{"knob", "zipper"}, pair.Aspect)
			}
		}
		for i, hard := range hardCases {
			assert.ElementsMatch(t, hard.pairs, found[fmt.Sprint(i)], "%s: %.60s", j.Pairs.Extractor, hard.text)
		}
	}
}

func spell(pair schemas.Pair) string {
	aspect := pair.Aspect
	if pair.AspectText != nil {
		aspect = fmt.Sprintf("%s@%d", *pair.AspectText, *pair.AspectStart)
	}
	if pair.Negated {
		return aspect + " not " + pair.Opinion
	}
	return aspect + " " + pair.Opinion
}

func TestEachReviewKeepsItsOwnNounAtEveryShardSize(t *testing.T) {
	nouns := strings.Fields("strap cable knob pedal case latch hinge screen zipper tuner stand")
	var rows []map[string]string
	for i := range 129 {
		noun := nouns[i%len(nouns)]
		rows = append(rows, map[string]string{"review_id": fmt.Sprint(noun, " ", i), "text": "The " + noun + " is excellent."})
	}
	for _, size := range []int{16, 64, 1024} {
		j := jobtest.Write(jobtest.New(t), rows)
		j.Pairs.Extractor, j.Ingest.ShardRows = aspe.Both, size
		j.Run()
		pairs := jobtest.Rows(j, schemas.Pairs)
		require.Len(t, pairs, len(rows))
		for _, pair := range pairs {
			require.Equal(t, strings.Fields(pair.ReviewID)[0], *pair.AspectText)
		}
	}
}

func TestOffsetsSliceTheFieldThatThePairNames(t *testing.T) {
	reviews := jobtest.Demo(150)
	byID := map[string]map[string][]rune{}
	for i := range reviews {
		r := &reviews[i]
		r.Text, r.Title = "Çà 😍 &amp;<br />"+r.Text, "🎧 "+r.Title
		byID[r.ID] = map[string][]rune{"text": []rune(r.Text), "title": []rune(r.Title)}
	}
	j := jobtest.Write(jobtest.New(t), reviews)
	j.Pairs.Extractor = aspe.Both
	j.Run()
	fields := map[string]bool{}
	for _, pair := range jobtest.Rows(j, schemas.Pairs) {
		source := byID[pair.ReviewID][pair.Field]
		fields[pair.Field] = true
		require.Equal(t, pair.Opinion, strings.ToLower(string(source[pair.OpinionStart:pair.OpinionEnd])))
		if pair.AspectText != nil {
			require.Equal(t, *pair.AspectText, string(source[*pair.AspectStart:*pair.AspectEnd]))
		}
	}
	require.Len(t, fields, 2)
}

func TestCopiesCountForEachItemAndOnceInTotals(t *testing.T) {
	var rows []map[string]string
	for _, item := range []string{"red", "blue", "green"} {
		rows = append(rows, map[string]string{"user_id": "ann", "item_id": item, "text": "I think that the strap is excellent."})
	}
	rows = append(rows, map[string]string{"user_id": "bob", "item_id": "red", "text": "Das Band ist wirklich sehr gut und ich bin mit der Qualität zufrieden."})
	j := jobtest.Write(jobtest.New(t), rows)
	j.Pairs.C = 1
	require.Equal(t, 1, j.Run().Rows.NotEnglish)
	require.Len(t, j.Lines("reviews"), 4)
	require.Len(t, j.Lines("item_aspects"), 3)
	require.EqualValues(t, 1, jobtest.Rows(j, schemas.Aspects)[0].Mentions)
}

func TestAMergeFileRenamesAnAspectAndTheRunSaysSo(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), jobtest.Demo(200))
	j.Run()
	j.Pairs.Aspects.Merges = map[string]string{"battery": "power"}
	j.Run()
	require.Contains(t, jobtest.Rows(j, schemas.Renames), schemas.Rename{Variant: "battery", Before: "battery", After: "power"})
	j.Run()
	require.Empty(t, j.Lines("renames"))
}

func TestARunWithoutPairsKeepsNoErasedUsersAspect(t *testing.T) {
	reviews := jobtest.Demo(100)
	for i := range 12 {
		reviews[i].UserID, reviews[i].Text = "zqxuser", fmt.Sprintf("The flumberwick is terrible after %d days.", i)
	}
	j := jobtest.Write(jobtest.New(t), reviews)
	j.Run()
	require.True(t, j.Holds("lumberwick"))

	j.Steps, j.Categories.Method = []string{plan.Categories}, suaex.Paper
	j.Categories.Given = []suaex.Category{{Name: "power", Words: []string{"battery"}}, {Name: "audio", Words: []string{"sound"}}}
	j.Ingest.DeleteUsers, j.Ingest.AcceptLoss = []string{"zqxuser"}, true
	j.Run()
	j.GC(gc.Options{KeepRuns: 1})
	require.False(t, j.Holds("lumberwick"))
}
