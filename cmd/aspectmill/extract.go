package main

import (
	"errors"

	"github.com/spf13/cobra"

	"aspectmill/internal/aspe"
	"aspectmill/internal/neural/onnx"
	"aspectmill/steps/analyze"
	"aspectmill/steps/extract"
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
	var weights string
	var device onnx.Device
	addTaggerFlag(command.Flags(), &weights)
	languages := analyze.AutoLanguages
	addLanguagesFlag(command.Flags(), &languages)
	addDeviceFlag(command.Flags(), &device)
	var formats extract.Formats
	command.Flags().BoolVar(&formats.JSONIn, "jsonl", false, "each line is a JSON string, so that a review may hold line breaks")
	command.Flags().BoolVar(&formats.ArrowOut, "arrow", false, "print an Arrow stream, in place of JSON lines")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := readPairFiles(); err != nil {
			return err
		}
		if err := errors.Join(settings.Validate(), languages.Validate()); err != nil {
			return badInput(err)
		}
		tags, err := analyze.NewTags(command.Context(), device, weights, settings.Extractor, languages)
		if err != nil {
			return err
		}
		return extract.Stream(command.Context(), command.InOrStdin(), command.OutOrStdout(), formats, settings, tags)
	}
	return command
}
