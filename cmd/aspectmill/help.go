package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// leadWith has a command's help list some flags first, in the order given, and the rest under a heading of their own.
func leadWith(command *cobra.Command, names ...string) {
	command.InitDefaultHelpFlag()
	var first, rest pflag.FlagSet
	for _, name := range names {
		first.AddFlag(command.Flags().Lookup(name))
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(names, flag.Name) {
			rest.AddFlag(flag)
		}
	})
	groups := first.FlagUsages() + "\nMore flags:\n" + strings.TrimSuffix(rest.FlagUsages(), "\n")
	command.SetUsageTemplate(strings.Replace(command.UsageTemplate(), "{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}", groups, 1))
}
