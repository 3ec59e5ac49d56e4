// Package labels reads what the statement model learns from: this folder's files (see README.md), and public sets
// that tell only a sentence's side or a review's kinds.
package labels

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/testbed/gold"
)

// Clause is a labelled part of a review.
type Clause struct {
	Review string
	text.Span
	Kinds  []string // it is of one of these
	Reason string   // or empty
}

// Text returns the clause's own words.
func (c Clause) Text() string { return c.In(c.Review) }

var (
	negativeKinds = []string{"problem", "request", "verdict-"}
	positiveKinds = []string{"praise", "verdict+"}
	otherKinds    = []string{"praise", "verdict+", "none"}
)

// Key identifies a review's text in a file of labels.
func Key(review string) string {
	sum := sha256.Sum256([]byte(review))
	return hex.EncodeToString(sum[:8])
}

// Read loads every .tsv file of a folder. It takes each label's review from reviews, by Key, and counts those that are not there.
func Read(dir string, reviews map[string]string) (clauses []Clause, missing int, err error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.tsv")) // a bad pattern finds nothing
	if len(paths) == 0 {
		return nil, 0, fmt.Errorf("%s has no .tsv file of labels", dir)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, 0, err
		}
		for i, line := range slices.Collect(strings.Lines(string(content))) {
			if i == 0 { // the header
				continue
			}
			clause, err := parse(strings.Split(strings.TrimRight(line, "\r\n"), "\t"), reviews)
			switch {
			case err != nil:
				return nil, 0, fmt.Errorf("%s:%d: %w", path, i+1, err)
			case clause.Review == "":
				missing++
			default:
				clauses = append(clauses, clause)
			}
		}
	}
	return clauses, missing, nil
}

func parse(fields []string, reviews map[string]string) (c Clause, err error) {
	switch len(fields) {
	case 3:
		c = Clause{Review: fields[2], Span: text.Whole(fields[2]), Kinds: fields[:1], Reason: fields[1]}
	case 5:
		c = Clause{Review: reviews[fields[0]], Kinds: fields[3:4], Reason: fields[4]}
		if c.Review != "" {
			start, _ := strconv.Atoi(fields[1])
			end, _ := strconv.Atoi(fields[2]) // 0 is no end of a span
			c.Span, err = gold.ByteSpan(c.Review, []int{start, end})
		}
	default:
		return c, fmt.Errorf("%d columns: give row, start, end, kind and reason, or kind, reason and text", len(fields))
	}
	if all := slices.Concat(negativeKinds, otherKinds); !slices.Contains(all, c.Kinds[0]) {
		return c, fmt.Errorf("kind %q: use one of %s", c.Kinds[0], strings.Join(all, ", "))
	}
	return c, err
}

// Goods is words for the thing reviewed, separated by white space.
//
//go:embed goods.txt
var Goods string
