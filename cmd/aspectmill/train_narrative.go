package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
)

func newTrainNarrativeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "narrative",
		Short: "Fit the test that spares the tagger the sentences with no pair",
		Long: `Fit the regression that guesses whether the shipped tagger will find a pair in a sentence.
Reads an English review from each line of standard input, and prints the weights as JSON.`,
		Example: "  aspectmill train narrative < reviews.txt > narrative.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			lines, err := io.ReadAll(command.InOrStdin())
			if err != nil {
				return err
			}
			var docs []text.Doc
			for line := range strings.Lines(string(lines)) {
				docs = append(docs, text.Analyze(line))
			}
			tagged, err := tagWithShipped(command.Context(), docs)
			if err != nil {
				return err
			}
			return printJSON(command.OutOrStdout(), aspe.FitNarrative(docs, tagged))
		},
	}
}
