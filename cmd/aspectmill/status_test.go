package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aspectmill/schemas"
)

func TestStatusGivesRatesTimeLeftWorkersAndFailures(t *testing.T) {
	now := time.Now()
	var p page
	p.progress("running", schemas.Progress{
		Run: "1", Updated: now, Workers: map[string]int{"a": 30}, Failures: []string{"no \x1b[2Jspace"},
		Stages: []schemas.StageCost{{Stage: "parse", Tasks: 100, Reused: 10, Done: 30, Started: now.Add(-2 * time.Minute)}},
	})
	require.Contains(t, p.String(), "parse\t100\t10\t30\t15.0\t4m0s\nworker a has done 30 tasks\nfailure: no ")
	require.NotContains(t, p.String(), "\x1b")
}

func TestStatusShowsARunThatItsInputStopped(t *testing.T) {
	inFolder(t, map[string]string{"shop.csv": shop, "short.csv": "review_id,text\na,The strap is soft.\n"})
	succeed(t, "", rulesRun+"shop.csv")
	require.Equal(t, 4, aspectmill(t, "", rulesRun+"short.csv").exit)
	require.Regexp(t, `(?s)^Run \S+: failed\nstage: reading the input\nended by: .*--accept-loss`, succeed(t, "", "status out"))
}
