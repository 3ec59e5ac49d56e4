package wordnet

import (
	_ "embed"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// table is lines of tab-separated cells, sorted by their first cell, the key.
// Columns count from the cell after the key. A cell may hold a comma-separated list.
type table string

var (
	// words has a count for each part of speech, then the noun senses.
	//go:embed tables/words.tsv
	words table
	// exceptions has, for each part of speech, the lemmas of an irregular form.
	//go:embed tables/exceptions.tsv
	exceptions table
	//go:embed tables/synsets.tsv
	synsets table
)

// Digest identifies the tables' contents.
func Digest() uint64 {
	digest := xxhash.New()
	for _, t := range [...]table{words, exceptions, synsets} {
		_, _ = digest.WriteString(string(t)) // never fails
	}
	return digest.Sum64()
}

const sensesColumn = 4

// The columns of synsets.
const (
	fileColumn = iota
	wordsColumn
	partsColumn
)

// cell returns one cell of the key's line, or "" if there is none.
func (t table) cell(key string, column int) string {
	cells := t.line(key)
	for range column {
		_, cells, _ = strings.Cut(cells, "\t")
	}
	cell, _, _ := strings.Cut(cells, "\t")
	return cell
}

// line finds the key's cells by bisection.
func (t table) line(key string) string {
	for rest := string(t); rest != ""; {
		start := strings.LastIndexByte(rest[:len(rest)/2], '\n') + 1
		line, after, _ := strings.Cut(rest[start:], "\n")
		found, cells, _ := strings.Cut(line, "\t")
		switch strings.Compare(found, key) {
		case 0:
			return cells
		case -1:
			rest = after
		default:
			rest = rest[:start]
		}
	}
	return ""
}

func list(cell string) []string {
	if cell == "" {
		return nil
	}
	return strings.Split(cell, ",")
}
