// Package metrics serves Prometheus metrics and health checks.
package metrics

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"aspectmill/schemas"
)

// Metrics counts the work of a worker or a coordinator.
type Metrics struct {
	registry *prometheus.Registry

	attempts, seconds *prometheus.CounterVec
	tasks             *prometheus.GaugeVec
	runs              *prometheus.CounterVec
	published         prometheus.Gauge
}

// New returns metrics at zero.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("aspectmill_", registry))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &Metrics{
		registry:  registry,
		attempts:  counter("attempts_total", "Attempts at tasks by this worker.", "stage", "outcome"),
		seconds:   counter("task_seconds_total", "Time that this worker's slots spent on tasks.", "stage"),
		runs:      counter("runs_total", "Runs that this coordinator has ended.", "outcome"),
		tasks:     with.NewGaugeVec(prometheus.GaugeOpts{Name: "run_tasks", Help: "Tasks of the current or last run."}, []string{"stage", "state"}),
		published: with.NewGauge(prometheus.GaugeOpts{Name: "last_published_timestamp_seconds", Help: "When this coordinator last published."}),
	}
}

// Attempt counts a worker's attempt at a task.
func (m *Metrics) Attempt(stage string, report schemas.Report) {
	m.attempts.WithLabelValues(stage, string(report.Outcome)).Inc()
	m.seconds.WithLabelValues(stage).Add(report.Seconds)
}

// Progress records how far a run has come.
func (m *Metrics) Progress(progress schemas.Progress) {
	for _, stage := range progress.Stages {
		m.tasks.WithLabelValues(stage.Stage, "reused").Set(float64(stage.Reused))
		m.tasks.WithLabelValues(stage.Stage, "done").Set(float64(stage.Done))
		m.tasks.WithLabelValues(stage.Stage, "open").Set(float64(stage.Open()))
	}
}

// RunEnded counts a run.
func (m *Metrics) RunEnded(err error) {
	if err != nil {
		m.runs.WithLabelValues("failed").Inc()
		return
	}
	m.runs.WithLabelValues("published").Inc()
	m.published.SetToCurrentTime()
}

// Handler answers /metrics, /healthz while the process lives, and /readyz while ready succeeds.
func (m *Metrics) Handler(ready func(context.Context) error) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, request *http.Request) {
		if ready(request.Context()) != nil {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
		}
	})
	return mux
}

// Serve serves Handler at an address until stop is called. With no address it opens nothing.
func (m *Metrics) Serve(address string, ready func(context.Context) error) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--metrics: %w", err)
	}
	server := &http.Server{Handler: m.Handler(ready), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }, nil
}
