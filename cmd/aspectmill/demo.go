package main

import (
	"bytes"
	"log/slog"

	"github.com/spf13/cobra"

	"aspectmill/coordinator"
	"aspectmill/internal/testbed/demo"
)

func newDemoCommand() *cobra.Command {
	config := coordinator.DefaultConfig()
	command := &cobra.Command{
		Use:     "demo",
		Short:   "Run the whole job on generated reviews",
		Example: "  aspectmill demo --out demo-out",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var corpus bytes.Buffer
			if err := demo.Write(&corpus, demo.Size, 1); err != nil {
				return err
			}
			config.Stdin, config.Log = &corpus, slog.Default()
			config.Inputs, config.Ingest.Reader.Keep = []string{"-"}, []string{"brand"}
			return runOnce(command, config, false)
		},
	}
	command.Flags().StringVar(&config.Out, "out", "demo-out", "folder for the results")
	addDeviceFlag(command.Flags(), &config.Device)
	return command
}
