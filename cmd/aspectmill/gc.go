package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"aspectmill/coordinator/gc"
)

const defaultRunsKept = 3

func newGCCommand() *cobra.Command {
	var options gc.Options
	var asJSON bool
	command := &cobra.Command{
		Use:   "gc OUT",
		Short: "Free an output of old runs, and of the text of deleted reviews",
		Long: `Free an output of old runs, and of the text of deleted reviews.

It compacts the shards and deletes only what aspectmill wrote. A past run that holds the text of a
review since deleted or edited keeps only its run.json. While a run holds the output, gc exits with 3.`,
		Example: "  aspectmill gc out --dry-run\n  aspectmill gc s3://lake/mined --keep-runs 7",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			done, err := gc.Run(command.Context(), args[0], options)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(command.OutOrStdout(), done)
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), describeGC(done, options.DryRun))
			return err
		},
	}
	command.Flags().IntVar(&options.KeepRuns, "keep-runs", defaultRunsKept, "runs to keep, the latest among them")
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would go, and change nothing")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func describeGC(done gc.Report, dryRun bool) string {
	verb := "deleted"
	if dryRun {
		verb = "would delete"
	}
	return fmt.Sprintf("%s %d objects (%s), %d dead rows and %d runs; shards: %d, from %d; runs kept: %d, of which %d as run.json only",
		verb, done.Objects, humanize.Bytes(uint64(done.Bytes)), done.DeadRows, done.RunsRemoved,
		done.ShardsAfter, done.ShardsBefore, done.RunsKept, done.RunsEmptied)
}
