package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"aspectmill/coordinator"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/platform/metrics"
	"aspectmill/internal/platform/queue"
	"aspectmill/internal/platform/store"
	"aspectmill/results"
	"aspectmill/schemas"
	"aspectmill/workers"
)

type workerFlags struct {
	nats                   queue.Config
	store, role, metricsAt string
}

func newWorkerCommand() *cobra.Command {
	var options workerFlags
	var worker workers.Worker
	command := &cobra.Command{
		Use:   "worker --nats URL --store DIR|s3://BUCKET --role cpu|gpu",
		Short: "Do the tasks of runs that were started with --nats",
		Long: `Do the tasks of runs that were started with --nats and whose --out lies under --store.

On SIGTERM a worker finishes the tasks in hand and exits. Killing it loses only their progress.`,
		Example: `  aspectmill worker --nats nats://queue:4222 --store s3://lake --role cpu
  aspectmill worker --nats nats://queue:4222 --store s3://lake --role gpu --device cuda`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return runWorker(command.Context(), &worker, options) },
	}
	host, _ := os.Hostname()
	flags := command.Flags()
	flags.SortFlags = false
	addNATSFlags(flags, &options.nats)
	flags.StringVar(&options.store, "store", "", "folder or s3:// prefix that holds the outputs to serve")
	flags.StringVar(&options.role, "role", "", "cpu, or gpu for the tasks that run ONNX graphs")
	flags.IntVar(&worker.Slots, "workers", runtime.GOMAXPROCS(0), "tasks at once")
	flags.StringVar(&worker.Name, "name", fmt.Sprintf("%s-%d", host, os.Getpid()), "name in logs and in status")
	addDeviceFlag(flags, &worker.Device)
	addMetricsFlag(flags, &options.metricsAt)
	return command
}

func runWorker(ctx context.Context, worker *workers.Worker, options workerFlags) (err error) {
	role := workers.Role(options.role)
	worker.Role, worker.Stages = role, coordinator.Stages
	if options.nats.URL == "" || options.store == "" || role != workers.CPU && role != workers.GPU || worker.Slots < 1 {
		return badInput(errors.New("a worker needs --nats URL, --store DIR|s3://BUCKET, --role cpu|gpu, and --workers of at least 1"))
	}
	if worker.Store, err = store.Open(options.store); err != nil {
		return badInput(err)
	}
	if _, err := results.CheckFormat(ctx, worker.Store); err != nil { // or it would fail every task that it took
		return err
	}
	worker.Log = slog.With("worker", worker.Name)
	if role == workers.GPU || worker.Device.IsCUDA() {
		engine, err := onnx.Open(ctx, worker.Device)
		if err != nil {
			return err
		}
		worker.Log = worker.Log.With("device", engine.Device())
	}
	if worker.Queue, err = queue.Open(options.nats); err != nil {
		return err
	}
	defer worker.Queue.Close()
	if err := worker.Queue.Check(ctx); err != nil {
		return err
	}

	counters := metrics.New()
	stop, err := counters.Serve(options.metricsAt, worker.Queue.Check)
	if err != nil {
		return badInput(err)
	}
	defer stop()
	worker.Observe = func(stage string, report schemas.Report) {
		counters.Attempt(stage, report)
		if report.Outcome == schemas.Done {
			worker.Log.Info("task done", "stage", stage, "seconds", report.Seconds)
		} else {
			worker.Log.Warn("task not done", "stage", stage, "outcome", report.Outcome, "error", report.Error)
		}
	}
	worker.Log.Info("ready", "role", role, "slots", worker.Slots, "store", worker.Store.URL())
	defer context.AfterFunc(ctx, func() { worker.Log.Info("draining: finishing the tasks in hand") })()
	return worker.Run(ctx, context.WithoutCancel(ctx))
}
