// Command lessons prints this folder's labels and patterns as a labelled file for `aspectmill train tagger`.
// Its arguments are the corpora that the labels point into. With none, it prints the lessons of other languages.
// README.md describes the files.
package main

import (
	"embed"
	"encoding/json"
	"log"
	"os"
	"slices"
)

//go:embed *.tsv *.txt languages
var files embed.FS

// lesson is a row of a labelled file. Spans count code points.
type lesson struct {
	Text  string `json:"text"`
	Pairs []pair `json:"pairs"`
}

type pair struct {
	Aspect   []int  `json:"aspect"` // nil for the item itself
	Opinion  []int  `json:"opinion"`
	Polarity string `json:"polarity"`
}

func main() {
	var lessons []lesson
	if corpora := os.Args[1:]; len(corpora) == 0 {
		lessons = otherLanguages()
	} else {
		labelled, err := labelledSentences(corpora)
		if err != nil {
			log.Fatal(err)
		}
		lessons = slices.Concat(labelled, writtenSentences())
	}
	out := json.NewEncoder(os.Stdout)
	for _, l := range lessons {
		if err := out.Encode(l); err != nil {
			log.Fatal(err)
		}
	}
}
