package main

import (
	"bufio"
	"fmt"
	"os"

	"github.com/klauspost/compress/gzip"

	"aspectmill/internal/reviews/table"
)

// cost is a figure that has no peer.
type cost struct {
	name    string
	measure func(*bench) string
}

var costs = []cost{{"first", (*bench).firstRun}, {"night", (*bench).night}}

func (b *bench) firstRun() string {
	const reviews = 500
	input := b.subset("few.jsonl.gz", func(line int) bool { return line*reviews%b.reviews < reviews })
	return fmt.Sprintf("A first run on %d reviews: %.1f CPU-seconds.", min(reviews, b.reviews), b.runJob(input, b.path("few")))
}

// night runs the default job on all but every hundredth review, and then on all.
func (b *bench) night() string {
	first := b.runJob(b.subset("most.jsonl.gz", func(line int) bool { return line%100 != 99 }), b.path("nights"))
	night := b.runJob(b.corpus, b.path("nights"))
	return fmt.Sprintf("A night with 1%% new: %.1f CPU-seconds, or %.1f%% of the first run's %.0f.", night, 100*night/first, first)
}

// subset writes some lines of the corpus to a file, and returns its path.
func (b *bench) subset(name string, takes func(line int) bool) string {
	corpus, file := must(os.Open(b.corpus)), must(os.Create(b.path(name)))
	lines, out := bufio.NewScanner(must(gzip.NewReader(corpus))), gzip.NewWriter(file)
	lines.Buffer(nil, table.MaxLine)
	for line := 0; lines.Scan(); line++ {
		if takes(line) {
			must(fmt.Fprintf(out, "%s\n", lines.Bytes()))
		}
	}
	for _, err := range []error{lines.Err(), out.Close(), file.Close(), corpus.Close()} {
		check(err)
	}
	return file.Name()
}
