package main

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/lmittmann/tint"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"aspectmill/internal/report"
)

type logFlags struct{ format, level string }

func (f *logFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.format, "log-format", "text", "text or json")
	flags.StringVar(&f.level, "log-level", "info", "debug, info, warn or error")
}

// start makes the chosen logger the default.
func (f *logFlags) start(w io.Writer) error {
	var level slog.Level
	if err := level.UnmarshalText([]byte(f.level)); err != nil {
		return fmt.Errorf("--log-level is %q; choose debug, info, warn or error", f.level)
	}
	switch f.format {
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level})))
	case "text":
		options := &tint.Options{Level: level, TimeFormat: time.TimeOnly, NoColor: !isTerminal(w), ReplaceAttr: printable}
		if isTerminal(w) {
			w = overBar{w}
		}
		slog.SetDefault(slog.New(tint.NewTextHandler(w, options)))
	default:
		return fmt.Errorf("--log-format is %q; choose text or json", f.format)
	}
	return nil
}

// printable keeps the names of users' files and columns from acting on the terminal.
func printable(_ []string, attr slog.Attr) slog.Attr {
	if _, failure := attr.Value.Any().(error); failure || attr.Value.Kind() == slog.KindString {
		return slog.String(attr.Key, report.Printable(attr.Value.String()))
	}
	return attr
}

// overBar clears a progress bar from the line before it writes there.
type overBar struct{ io.Writer }

func (o overBar) Write(line []byte) (int, error) {
	_, err := fmt.Fprintf(o.Writer, "\r\x1b[K%s", line)
	return len(line), err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
