// Command compare times aspectmill beside its peers on one corpus, and prints their ratios per CPU-second.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// row is one piece of work. Each side returns how many units it does in a CPU-second.
type row struct {
	name, work, peer, unit string
	ours, theirs           func(*bench) float64
}

var rows = []row{
	{"rules", "--steps pairs --extractor rules", "spaCy sm's parse", "reviews", job("--steps", "pairs", "--extractor", "rules"), (*bench).spacy},
	{"pairs", "--steps pairs", "spaCy sm's parse", "reviews", job("--steps", "pairs"), (*bench).spacy},
	{"job", "the whole default job", "spaCy sm's parse", "reviews", job(), (*bench).spacy},
	{"themes", "--steps themes", "BERTopic with MiniLM", "reviews", job("--steps", "themes"), (*bench).bertopic},
	{"ingest", "ingest into shards", "pyarrow", "reviews", (*bench).ingest, (*bench).pyarrow},
	{"encoder", "the encoder", "PyTorch float32, the same layers", "reviews", (*bench).encoder, (*bench).torch},
	{"word2vec", "word2vec", "gensim", "words", (*bench).word2vec, (*bench).gensim},
	{"extract", "extract on one review", "loading spaCy sm, and a parse", "starts", (*bench).extract, (*bench).spacyStart},
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.corpus, "corpus", "", "gzipped JSON Lines of reviews")
	flag.StringVar(&b.binary, "binary", "bin/aspectmill", "the program to time")
	flag.StringVar(&b.python, "python", "python3", "an interpreter that has the peers")
	flag.IntVar(&b.sample, "sample", 2000, "reviews, spread over the corpus, that spaCy, the encoder and word2vec get")
	only := flag.String("only", "", "the rows to run, comma-separated: rules, pairs, job, themes, ingest, encoder, word2vec, extract")
	flag.Parse()

	pin()
	b.prepare()
	defer func() { _ = os.RemoveAll(b.dir) }()
	fmt.Println("| work | peer | unit | aspectmill | the peer | ratio |\n|---|---|---|---|---|---|")
	for _, row := range rows {
		if *only == "" || slices.Contains(strings.Split(*only, ","), row.name) {
			ours, theirs := row.ours(&b), row.theirs(&b)
			fmt.Printf("| %s | %s | %s | %.4g | %.4g | %.2f |\n", row.work, row.peer, row.unit, ours, theirs, ours/theirs)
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
