package main

import (
	"github.com/spf13/cobra"

	"aspectmill/internal/testbed/gold"
)

func newEvalPairsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pairs GOLD PREDICTED",
		Short: "Score extracted pairs against labelled reviews",
		Long: `Score extracted pairs against labelled reviews, and print the percentages as JSON.

GOLD has a review a line: {review_id, text, pairs: [{aspect, opinion, polarity}]}, with spans as
[start, end] in code points and a null aspect for the item itself. PREDICTED has a pair a line, as
"export OUT pairs" writes them. A pair is right when both its spans overlap a labelled pair's.`,
		Example: `  aspectmill run labelled.jsonl --steps pairs --out out
  aspectmill export out pairs > predicted.jsonl
  aspectmill eval pairs labelled.jsonl predicted.jsonl`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			reviews, err := gold.Read(args[0])
			if err != nil {
				return badInput(err)
			}
			predicted, err := gold.ReadPredictions(args[1], reviews)
			if err != nil {
				return badInput(err)
			}
			return printJSON(command.OutOrStdout(), gold.Score(reviews, predicted))
		},
	}
}
