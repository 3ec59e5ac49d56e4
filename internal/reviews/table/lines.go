package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// lineReader yields a text's lines, each with its ending.
type lineReader struct {
	in     *bufio.Reader
	ending byte
	count  int // lines read so far
}

func newLineReader(in *bufio.Reader, head string) *lineReader {
	return &lineReader{in: in, ending: lineEnding(head)}
}

// lineEnding returns the byte that ends a line: a bare CR in files from Excel for Mac, else LF.
func lineEnding(head string) byte {
	first, _, _ := strings.Cut(head, "\n")
	if strings.Contains(strings.TrimRight(first, "\r"), "\r") {
		return '\r'
	}
	return '\n'
}

func (l *lineReader) next() (string, error) {
	var long bytes.Buffer
	for {
		part, err := l.in.ReadSlice(l.ending)
		if long.Len()+len(part) > MaxLine {
			return "", fmt.Errorf("line %d is longer than the limit of %d MB: write one review a line", l.count+1, MaxLine>>20)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			long.Write(part)
			continue
		}
		if long.Len() > 0 {
			long.Write(part)
			part = long.Bytes()
		}
		if err != nil && (len(part) == 0 || !errors.Is(err, io.EOF)) {
			return "", err
		}
		l.count++
		return string(part), nil
	}
}

func chomp(line string) string { return strings.TrimRight(line, "\r\n") }

func hasLineEnd(line string) bool { return len(chomp(line)) < len(line) }

// endsInMidRune reports whether text is UTF-8 but for the start of one last character.
func endsInMidRune(text string) bool {
	last := len(text) - 1
	for last > 0 && !utf8.RuneStart(text[last]) {
		last--
	}
	return last >= 0 && !utf8.FullRuneInString(text[last:]) && utf8.ValidString(text[:last])
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
