package main

import (
	"io"
	"log/slog"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"aspectmill/coordinator"
	"aspectmill/schemas"
)

func runWithProgress(command *cobra.Command, config coordinator.Config) (*coordinator.Outcome, error) {
	view, also := &progressView{w: command.ErrOrStderr()}, config.Watch
	defer view.clear()
	config.Watch = func(progress schemas.Progress) {
		view.show(progress)
		also(progress)
	}
	return coordinator.Run(command.Context(), config)
}

// progressView shows a run's work: a bar for the oldest unfinished stage on a terminal, and a
// log line now and then elsewhere.
type progressView struct {
	w      io.Writer
	stage  string
	bar    *progressbar.ProgressBar
	logged time.Time
}

func (v *progressView) show(progress schemas.Progress) {
	const logEvery = 30 * time.Second
	for _, stage := range progress.Stages {
		done, tasks := stage.Done, stage.Tasks-stage.Reused
		if done >= tasks {
			continue
		}
		slog.Debug("progress", "stage", stage.Stage, "done", done, "tasks", tasks) // the Python package shows these
		switch {
		case isTerminal(v.w):
			if stage.Stage != v.stage {
				v.clear()
				v.stage, v.bar = stage.Stage, progressbar.NewOptions(tasks, progressbar.OptionSetWriter(v.w),
					progressbar.OptionSetDescription(stage.Stage), progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true))
			}
			_ = v.bar.Set(done)
		case time.Since(v.logged) > logEvery:
			slog.Info("working", "stage", stage.Stage, "done", done, "tasks", tasks)
			v.logged = time.Now()
		}
		return
	}
}

func (v *progressView) clear() {
	if v.bar != nil {
		_ = v.bar.Clear()
	}
	v.stage, v.bar = "", nil
}
