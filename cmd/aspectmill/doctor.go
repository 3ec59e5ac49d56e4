package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/platform/queue"
	"aspectmill/internal/platform/store"
)

func newDoctorCommand() *cobra.Command {
	var nats queue.Config
	var device onnx.Device
	var location string
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "Check ONNX Runtime, the card, NATS and the store",
		Example: "  aspectmill doctor\n  aspectmill doctor --device cuda --nats nats://queue:4222 --store s3://lake",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var page page
			var failed error
			note := func(part string) func(string, error) {
				return func(found string, err error) {
					if err != nil {
						page.line("FAIL", part, err)
						failed = errors.New("some checks failed")
					} else {
						page.line("ok", part, found)
					}
				}
			}
			note("runtime")(checkRuntime(command.Context(), device))
			note("queue")(checkQueue(command.Context(), nats))
			if location != "" {
				note("store")(checkStore(command.Context(), location))
			}
			return errors.Join(page.print(command), failed)
		},
	}
	addDeviceFlag(command.Flags(), &device)
	addNATSFlags(command.Flags(), &nats)
	command.Flags().StringVar(&location, "store", "", "folder or s3:// prefix to try writing in")
	return command
}

func checkRuntime(ctx context.Context, device onnx.Device) (string, error) {
	engine, err := onnx.Open(ctx, device)
	if err != nil {
		return "", err
	}
	if engine.Device().IsCUDA() {
		return engine.String() + "; the card multiplies", nil
	}
	return engine.String() + "; --device cuda says what a card would need", nil
}

func checkQueue(ctx context.Context, config queue.Config) (string, error) {
	tasks, err := queue.Open(config)
	if err != nil {
		return "", err
	}
	defer tasks.Close()
	if config.URL == "" {
		return "the embedded NATS server starts", tasks.Check(ctx)
	}
	return "NATS holds the task stream", tasks.Check(ctx)
}

func checkStore(ctx context.Context, location string) (string, error) {
	s, err := store.Open(location)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	return fmt.Sprintf("%s takes reads, writes and conditional writes", s.URL()), store.Probe(ctx, s)
}
