package main

import (
	"github.com/spf13/cobra"

	"aspectmill/steps/plan"
)

// choices are the values that a shell offers for a flag, on whichever command has it.
var choices = map[string][]string{
	"steps":           plan.Steps,
	"languages":       {"auto", "all", "english"},
	"extractor":       {"both", "tagger", "rules", "paper"},
	"category-method": {"best", "paper"},
	"device":          {"auto", "cpu", "cuda"},
	"date-order":      {"dmy", "mdy"},
	"format":          {"jsonl", "csv", "arrow"},
	"role":            {"cpu", "gpu"},
}

func offerChoices(command *cobra.Command) {
	for flag, values := range choices {
		// It fails only for a command that lacks the flag.
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	for _, sub := range command.Commands() {
		offerChoices(sub)
	}
}
