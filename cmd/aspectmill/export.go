package main

import (
	"github.com/spf13/cobra"

	"aspectmill/internal/report"
	"aspectmill/results"
	"aspectmill/schemas"
)

func newExportCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "export OUT TABLE",
		Short: "Print a table of the latest run, or its word vectors",
		Example: `  aspectmill export out pairs | jq 'select(.polarity == "negative")'
  aspectmill export out aspects --format csv > aspects.csv
  aspectmill export out vectors > vectors.txt`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeTable,
		RunE: func(command *cobra.Command, args []string) error {
			run, err := results.Open(command.Context(), args[0])
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			if isTerminal(out) {
				out = report.PrintableLines(out)
			}
			if args[1] == "vectors" {
				return run.ExportVectors(command.Context(), out)
			}
			return run.Export(command.Context(), out, args[1], format)
		},
	}
	command.Flags().StringVar(&format, "format", "jsonl", "jsonl or csv")
	return command
}

func completeTable(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	names := []string{"vectors"}
	for _, table := range schemas.Tables {
		names = append(names, table.Name())
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
