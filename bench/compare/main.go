// Command compare times aspectmill beside its peers on one corpus, and prints their ratios per CPU-second.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// row is one piece of work. Each side returns how many units it does in a CPU-second.
type row struct {
	name, work, peer, unit string
	ours, theirs           func(*bench) float64
	turns                  int // that each side takes, of which its best counts. Brief work is noisy
}

var rows = []row{
	{"rules", "--steps pairs --extractor rules", "spaCy sm's parse", "reviews", job("--steps", "pairs", "--extractor", "rules"), (*bench).spacy, 1},
	{"pairs", "--steps pairs", "spaCy sm's parse", "reviews", job("--steps", "pairs"), (*bench).spacy, 1},
	{"job", "the whole default job", "spaCy sm's parse", "reviews", job(), (*bench).spacy, 1},
	{"themes", "--steps themes", "BERTopic with MiniLM", "reviews", job("--steps", "themes"), (*bench).bertopic, 1},
	{"ingest", "ingest into shards", "pyarrow", "reviews", (*bench).ingest, (*bench).pyarrow, 5},
	{"encoder", "the encoder", "PyTorch float32, the same layers", "reviews", (*bench).encoder, (*bench).torch, 1},
	{"word2vec", "word2vec", "gensim", "words", (*bench).word2vec, (*bench).gensim, 1},
	{"extract", "extract on one review", "loading spaCy sm, and a parse", "starts", (*bench).extract, (*bench).spacyStart, 5},
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.corpus, "corpus", "", "gzipped JSON Lines of reviews")
	flag.StringVar(&b.binary, "binary", "bin/aspectmill", "the program to time")
	flag.StringVar(&b.python, "python", "python3", "an interpreter that has the peers")
	flag.IntVar(&b.sample, "sample", 2000, "reviews, spread over the corpus, that spaCy, the encoder and word2vec get")
	only := flag.String("only", "", "the rows to run, comma-separated: rules, pairs, job, themes, ingest, encoder, word2vec, extract, first, night")
	flag.Parse()

	pin()
	b.prepare()
	defer func() { _ = os.RemoveAll(b.dir) }()
	chosen := func(name string) bool { return *only == "" || slices.Contains(strings.Split(*only, ","), name) }
	fmt.Printf("On %s:\n\n| work | peer | unit | aspectmill | the peer | ratio |\n|---|---|---|---|---|---|\n", cpuid.CPU.BrandName)
	for _, row := range rows {
		if chosen(row.name) {
			var ours, theirs float64
			for range row.turns {
				ours, theirs = max(ours, row.ours(&b)), max(theirs, row.theirs(&b))
			}
			fmt.Printf("| %s | %s | %s | %.4g | %.4g | %.2f |\n", row.work, row.peer, row.unit, ours, theirs, ours/theirs)
		}
	}
	for _, cost := range costs {
		if chosen(cost.name) {
			fmt.Printf("\n%s\n", cost.measure(&b))
		}
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
