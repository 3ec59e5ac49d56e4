package table

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	headerSearch = 50 // rows in which a header is looked for
	delimiters   = ",\t;|"
)

var errTooWide = fmt.Errorf("the file has more than the limit of %d columns: export fewer", MaxColumns)

// header is a row that may name the columns.
type header struct {
	index int // among the file's first rows
	names []string
	known int // names that the caller recognises
}

func newHeader(index int, cells []string, known func(string) bool) header {
	h := header{index: index}
	for _, cell := range cells {
		name := strings.TrimSpace(cell)
		h.names = append(h.names, name)
		if known != nil && name != "" && len(name) <= maxName && known(name) {
			h.known++
		}
	}
	for len(h.names) > 0 && h.names[len(h.names)-1] == "" {
		h.names = h.names[:len(h.names)-1]
	}
	return h
}

// beats reports whether h is a likelier header than one found before it.
func (h header) beats(earlier header) bool {
	if h.known != earlier.known {
		return h.known > earlier.known
	}
	rival := h.known > 0 || h.index == earlier.index || len(earlier.names) == 0
	return rival && len(h.names) > len(earlier.names)
}

func (t *Table) setHeader(h header) error {
	if len(h.names) > MaxColumns {
		return errTooWide
	}
	t.Columns = h.names
	if h.index > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("the header is on line %d", h.index+1))
	}
	return nil
}

func (t *Table) openDelimited(in *bufio.Reader, head, ext string, known func(string) bool) error {
	lines := newLineReader(in, head)
	first := strings.SplitN(head, string(lines.ending), headerSearch+1)
	first = first[:min(len(first), headerSearch)]
	best, delimiter := findHeader(first, known)
	if ext != ".csv" && ext != ".tsv" && isProse(first, best, delimiter) {
		t.openPlainText(lines)
		return nil
	}
	for range best.index + 1 {
		if _, err := lines.next(); err != nil {
			return err
		}
	}
	if !utf8.ValidString(first[best.index]) {
		return fmt.Errorf("line %d: %s", best.index+1, NotUTF8)
	}
	t.Format = "CSV"
	if delimiter == '\t' {
		t.Format = "TSV"
	}
	t.next = t.newDelimited(lines, first[best.index], best.names, delimiter).next
	return t.setHeader(best)
}

func findHeader(lines []string, known func(string) bool) (best header, delimiter byte) {
	for i, line := range lines {
		for _, d := range []byte(delimiters) {
			s := splitter{delimiter: d}
			if h := newHeader(i, s.loose(line), known); h.beats(best) {
				best, delimiter = h, d
			}
		}
	}
	return best, delimiter
}

// isProse reports whether lines are reviews, one to a line, and not a table.
func isProse(lines []string, h header, delimiter byte) bool {
	if h.known >= 2 || h.known == 1 && h.index == 0 {
		return false
	}
	s := splitter{delimiter: delimiter}
	sentence := func(name string) bool { return strings.Count(name, " ") > 2 || strings.ContainsAny(name, "!?") }
	ragged := func(line string) bool { return !isBlank(line) && len(s.loose(line)) < len(h.names) }
	return len(h.names) < 2 || slices.ContainsFunc(h.names, sentence) ||
		delimiter == ',' && strings.Contains(lines[h.index], ", ") || slices.ContainsFunc(lines, ragged)
}

func (t *Table) openPlainText(lines *lineReader) {
	t.Format, t.Columns = PlainText, []string{"text"}
	cells := make([]string, 1)
	t.next = func() (Row, error) {
		for {
			line, err := lines.next()
			if err != nil {
				return Row{}, err
			}
			if cells[0] = chomp(line); cells[0] == "" {
				continue
			}
			if !hasLineEnd(line) {
				t.Ending = Unterminated
			}
			if !utf8.ValidString(line) {
				return Row{Line: lines.count, Raw: cells[0], Fault: NotUTF8}, nil
			}
			return Row{Line: lines.count, Raw: cells[0], Cells: cells}, nil
		}
	}
}
