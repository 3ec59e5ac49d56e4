package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"aspectmill/internal/report"
)

// page is text for a terminal, in which the cells of adjacent lines are aligned.
type page struct{ strings.Builder }

func (p *page) line(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = report.Printable(fmt.Sprint(cell))
	}
	p.WriteString(strings.Join(texts, "\t") + "\n")
}

func (p *page) linef(format string, args ...any) {
	p.line(strings.TrimRight(fmt.Sprintf(format, args...), " "))
}

func (p *page) print(command *cobra.Command) error {
	aligned := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 3, ' ', 0)
	if _, err := aligned.Write([]byte(p.String())); err != nil {
		return err
	}
	return aligned.Flush()
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func printJSONLines[T any](w io.Writer, values []T) error {
	encoder := json.NewEncoder(w)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}
