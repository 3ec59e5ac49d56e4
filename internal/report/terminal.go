package report

import (
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Printable makes users' text safe for a terminal: escape codes, other control characters and
// overrides of the writing direction become U+FFFD, and line breaks become spaces.
func Printable(s string) string { return strings.Map(printable, s) }

// PrintableLines does the same to all that is written to w, but keeps the line breaks.
func PrintableLines(w io.Writer) io.Writer {
	return transform.NewWriter(w, runes.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return printable(r)
	}))
}

func printable(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
		return unicode.ReplacementChar
	}
	return r
}
