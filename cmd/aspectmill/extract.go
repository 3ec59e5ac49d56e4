package main

import (
	"github.com/spf13/cobra"

	"aspectmill/internal/aspe"
	"aspectmill/workers/extract"
)

func newExtractCommand() *cobra.Command {
	settings := aspe.DefaultSettings()
	command := &cobra.Command{
		Use:   "extract",
		Short: "Print the pairs in each line of standard input, as JSON lines",
		Example: `  echo "The strap is soft but the clip is flimsy." | aspectmill extract
  aspectmill extract --extractor rules < reviews.txt > pairs.jsonl`,
		Args: cobra.NoArgs,
	}
	readPairFiles := addPairFlags(command.Flags(), &settings)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := readPairFiles(); err != nil {
			return err
		}
		if err := settings.Validate(); err != nil {
			return badInput(err)
		}
		return extract.Stream(command.Context(), command.InOrStdin(), command.OutOrStdout(), settings, nil)
	}
	return command
}
