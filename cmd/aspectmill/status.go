package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"aspectmill/results"
	"aspectmill/schemas"
)

func newStatusCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "status OUT",
		Short:   "Show how far a run has come, and the runs before it",
		Example: "  aspectmill status out\n  aspectmill status s3://lake/mined --json | jq '.runs[0].stages'",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			status, err := results.ReadStatus(command.Context(), args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(command.OutOrStdout(), status)
			}
			var page page
			if status.Current != nil {
				page.progress(status.State, *status.Current)
			}
			page.history(status.Runs)
			return page.print(command)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each run's settings, model digests and cost per stage")
	return command
}

func (p *page) progress(state string, progress schemas.Progress) {
	p.linef("Run %s: %s", progress.Run, state)
	if len(progress.Stages) == 0 {
		p.line("stage: reading the input")
	} else {
		p.line("stage", "tasks", "reused", "done", "a minute", "time left")
	}
	for _, stage := range progress.Stages {
		rate, left := "", ""
		if elapsed := progress.Updated.Sub(stage.Started); stage.Open() > 0 && stage.Done > 0 {
			rate = fmt.Sprintf("%.1f", float64(stage.Done)/elapsed.Minutes())
			left = (elapsed / time.Duration(stage.Done) * time.Duration(stage.Open())).Round(time.Second).String()
		}
		p.line(stage.Stage, stage.Tasks, stage.Reused, stage.Done, rate, left)
	}
	for _, worker := range slices.Sorted(maps.Keys(progress.Workers)) {
		p.linef("worker %s has done %d tasks", worker, progress.Workers[worker])
	}
	for _, failure := range progress.Failures {
		p.line("failure: " + failure)
	}
	if progress.Error != "" {
		p.line("ended by: " + progress.Error)
	}
	p.line()
}

func (p *page) history(runs []schemas.Manifest) {
	if len(runs) == 0 {
		return
	}
	p.line("run", "took", "reviews", "added", "changed", "removed", "rejected", "steps", "input")
	for _, run := range runs {
		input := fmt.Sprintf("%d files", len(run.Inputs))
		if len(run.Inputs) == 1 {
			input = run.Inputs[0].File
		}
		rows := run.Rows
		p.line(run.Run, run.Finished.Sub(run.Started).Round(100*time.Millisecond),
			rows.Reviews, rows.Added, rows.Changed, rows.Removed, rows.Rejected, strings.Join(run.Steps, ","), input)
	}
	p.line()
	p.line("latest run's stage", "tasks", "reused", "seconds")
	for _, stage := range runs[0].Stages {
		p.line(stage.Stage, stage.Tasks, stage.Reused, fmt.Sprintf("%.1f", stage.Seconds))
	}
}
