package metrics_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/platform/metrics"
	"aspectmill/schemas"
)

func TestMetricsCountTheWork(t *testing.T) {
	m := metrics.New()
	m.Attempt("parse", schemas.Report{Outcome: schemas.Done, Seconds: 1.5})
	m.Attempt("parse", schemas.Report{Outcome: schemas.Failed, Seconds: 1})
	m.Progress(schemas.Progress{Stages: []schemas.StageCost{{Stage: "parse", Tasks: 10, Reused: 3, Done: 2}}})
	m.RunEnded(errors.New("full disk"))
	page := assert.HTTPBody(m.Handler(nil).ServeHTTP, http.MethodGet, "/metrics", nil)
	for _, line := range []string{
		`aspectmill_attempts_total{outcome="failed",stage="parse"} 1`,
		`aspectmill_task_seconds_total{stage="parse"} 2.5`,
		`aspectmill_run_tasks{stage="parse",state="open"} 5`,
		`aspectmill_runs_total{outcome="failed"} 1`,
		`aspectmill_last_published_timestamp_seconds 0`,
	} {
		assert.Contains(t, page, line+"\n")
	}
}

func TestAProcessThatIsNotReadyStillLives(t *testing.T) {
	var fault error
	serve := metrics.New().Handler(func(context.Context) error { return fault }).ServeHTTP
	assert.HTTPStatusCode(t, serve, http.MethodGet, "/readyz", nil, http.StatusOK)
	fault = errors.New("no NATS")
	assert.HTTPStatusCode(t, serve, http.MethodGet, "/readyz", nil, http.StatusServiceUnavailable)
	assert.HTTPStatusCode(t, serve, http.MethodGet, "/healthz", nil, http.StatusOK)
}
