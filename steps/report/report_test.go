package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/report"
	"aspectmill/internal/suaex"
	"aspectmill/internal/testbed/demo"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

func TestTheReportAgreesWithTheTablesWhateverTheShards(t *testing.T) {
	reviews := jobtest.Demo(1500)
	run := func(shardRows int) (*jobtest.Job, report.Data) {
		j := jobtest.Write(jobtest.New(t), reviews)
		j.Ingest.ShardRows, j.Ingest.Reader.Keep = shardRows, []string{"brand", "user_id"}
		outcome := j.Run()
		page, err := outcome.File(t.Context(), schemas.ReportKey)
		require.NoError(t, err)
		require.NotRegexp(t, `U\d{5}`, string(page), "a user's id")
		outcome.Report.Stages, outcome.Report.Made = nil, ""
		return j, outcome.Report
	}
	j, data := run(len(reviews))
	_, sharded := run(100)
	require.Equal(t, data, sharded)

	mentions := map[string]int{}
	for _, row := range jobtest.Rows(j, schemas.Aspects) {
		mentions[row.Aspect] = int(row.Mentions)
	}
	for _, aspect := range data.Corpus.Aspects {
		require.Equal(t, mentions[aspect.Name], aspect.Mentions, aspect.Name)
	}
	require.Contains(t, data.Corpus.Costliest, "battery")
	require.Len(t, data.Facets, 1)
	require.Equal(t, demo.FaultyItem, data.Changes[0].ItemID)
	require.Contains(t, data.Changes[0].Quotes[0].String(), "batter")
}

func TestACategoryNamedAfterAnAddressIsMasked(t *testing.T) {
	j := jobtest.Write(jobtest.New(t), jobtest.Demo(60))
	j.Steps, j.Categories.Method = []string{plan.Pairs, plan.Categories}, suaex.Paper
	j.Categories.Given = []suaex.Category{{Name: "bob@example.com", Words: []string{"battery"}}, {Name: "sound", Words: []string{"sound"}}}
	outcome := j.Run()
	require.Contains(t, strings.Join(j.Lines("item_categories"), ""), "bob@example.com")
	page, err := outcome.File(t.Context(), schemas.ReportKey)
	require.NoError(t, err)
	require.False(t, strings.Contains(string(page), "bob@example.com"))
}
