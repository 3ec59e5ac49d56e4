package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	for commands := []*cobra.Command{newRootCommand()}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		assert.Contains(t, commands[0].Example, commands[0].CommandPath())
	}
}

func TestRunLeadsWithTenFlagsAndListsEachOnce(t *testing.T) {
	first, rest, _ := strings.Cut(succeed(t, "", "run --help"), "More flags:")
	assert.Equal(t, 10, strings.Count(first, "\n      --"))
	newRunCommand().Flags().VisitAll(func(flag *pflag.Flag) {
		assert.Equal(t, 1, strings.Count(first+rest, "\n      --"+flag.Name+" ")+strings.Count(rest, ", --"+flag.Name+" "), flag.Name)
	})
}

func TestCompletion(t *testing.T) {
	assert.Contains(t, succeed(t, "", "__complete export out item"), "item_aspects\n")
	assert.Contains(t, succeed(t, "", "__complete run --extractor r"), "rules\n")
}
