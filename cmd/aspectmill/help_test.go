package main

import (
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	for commands := []*cobra.Command{newRootCommand()}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		assert.Contains(t, commands[0].Example, commands[0].CommandPath())
	}
}

func TestCompletion(t *testing.T) {
	assert.Contains(t, succeed(t, "", "__complete export out item"), "item_aspects\n")
	assert.Contains(t, succeed(t, "", "__complete run --extractor r"), "rules\n")
}
