package resolve_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/aspe"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

func TestTheDeltaListsAReviewThatIsNoLongerACopy(t *testing.T) {
	row := func(id, item string) map[string]string {
		return map[string]string{"review_id": id, "user_id": "ann", "item_id": item, "text": "I think that the strap is excellent."}
	}
	j := jobtest.Write(jobtest.New(t), []map[string]string{row("a", "red"), row("b", "blue")})
	j.Run()
	require.Equal(t, []schemas.DeltaRow{{ReviewID: "a", Change: "added"}, {ReviewID: "b", Change: "added"}}, jobtest.Rows(j, schemas.Delta))
	j.Ingest.Delete = []string{"a"}
	j.Run()
	require.Equal(t, []schemas.DeltaRow{{ReviewID: "a", Change: "removed"}, {ReviewID: "b", Change: "changed"}}, jobtest.Rows(j, schemas.Delta))
	j.Run()
	require.Empty(t, j.Lines("delta"))
}

func TestTheDeltaListsEachReviewThatARefitChanged(t *testing.T) {
	reviews := jobtest.Demo(160)
	j := jobtest.Write(jobtest.New(t), reviews[:100])
	j.Steps, j.Categories.Method = []string{plan.Pairs, plan.Categories}, suaex.Paper
	rowsByReview := func() map[string]string {
		j.Run()
		rows := map[string]string{}
		for _, line := range slices.Concat(j.Lines("reviews"), j.Lines("pairs"), j.Lines("categories")) {
			rows[strings.Split(line, `"`)[3]] += line
		}
		return rows
	}
	before := rowsByReview()
	jobtest.Write(j, reviews)
	var want []schemas.DeltaRow
	for id, rows := range rowsByReview() {
		if before[id] == "" {
			want = append(want, schemas.DeltaRow{ReviewID: id, Change: "added"})
		} else if before[id] != rows {
			want = append(want, schemas.DeltaRow{ReviewID: id, Change: "changed"})
		}
	}
	require.Greater(t, len(want), 60, "the refit must change some old reviews")
	require.ElementsMatch(t, want, jobtest.Rows(j, schemas.Delta))
}

func TestAHugeReviewIsKeptAndMinedUnlessItIsTooDense(t *testing.T) {
	const last = "The zipper is flimsy."
	texts := map[string]string{"sparse": strings.Repeat(" ", 1_300_000) + last, "dense": strings.Repeat("Good bag. ", 390_000) + last}
	j := jobtest.New(t)
	j.Steps, j.Pairs.Extractor = []string{"pairs"}, aspe.Rules
	rows := jobtest.Write(j, []map[string]any{{"review_id": "sparse", "text": texts["sparse"]}, {"review_id": "dense", "text": texts["dense"]}}).Run().Rows
	require.Equal(t, []int{2, 1}, []int{rows.Reviews, rows.TooDense})
	for _, review := range jobtest.Rows(j, schemas.Reviews) {
		require.True(t, review.Text == texts[review.ReviewID], "%s is whole", review.ReviewID)
	}
	pairs := jobtest.Rows(j, schemas.Pairs)
	require.Len(t, pairs, 1)
	require.Equal(t, []string{"sparse", "flimsy"}, []string{pairs[0].ReviewID, pairs[0].Opinion})
}
