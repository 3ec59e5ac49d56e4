package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"
)

// fillFlags gives each flag that the command line left out its value from an ASPECTMILL_*
// variable or, failing that, from the YAML file.
func fillFlags(command *cobra.Command, file *string) error {
	values := viper.New()
	values.SetEnvPrefix("aspectmill")
	values.SetEnvKeyReplacer(strings.NewReplacer("-", "_"))
	values.AutomaticEnv()
	if *file == "" {
		*file = values.GetString("config")
	}
	if *file != "" {
		values.SetConfigFile(*file)
		values.SetConfigType("yaml")
		if err := values.ReadInConfig(); err != nil {
			return fmt.Errorf("--config: %w", err)
		}
	}
	for _, key := range values.AllKeys() {
		if name, _, _ := strings.Cut(key, "."); !hasFlag(command.Root(), name) {
			return fmt.Errorf("%s sets %q, which is not a flag", *file, name)
		}
	}

	var faults []error
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || !values.IsSet(flag.Name) {
			return
		}
		for _, value := range spellings(values.Get(flag.Name)) {
			faults = append(faults, command.Flags().Set(flag.Name, value))
		}
	})
	return errors.Join(faults...)
}

// hasFlag lets one file serve several commands.
func hasFlag(command *cobra.Command, name string) bool {
	return command.Flag(name) != nil || slices.ContainsFunc(command.Commands(), func(sub *cobra.Command) bool { return hasFlag(sub, name) })
}

// spellings returns a YAML value as it would be typed, a list or a map as a repeated flag.
func spellings(value any) (typed []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			typed = append(typed, fmt.Sprint(item))
		}
	case map[string]any:
		for key, item := range value {
			for _, spelling := range spellings(item) {
				typed = append(typed, key+"="+spelling)
			}
		}
	default:
		typed = append(typed, fmt.Sprint(value))
	}
	return typed
}
