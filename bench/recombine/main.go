// Command recombine makes a corpus of any size from the sentences of real ones, as gzipped JSON Lines on
// standard output. No two texts are equal, and users and items grow in proportion.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/gzip"

	"aspectmill/internal/nlp/language"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/reviews"
)

const reviewsPerUser, reviewsPerItem = 4, 100

// sentence remembers the stars of its review, so that made-up ratings follow the text.
type sentence struct {
	text  string
	stars float64
}

type review struct {
	ID     string  `json:"review_id"`
	User   string  `json:"user_id"`
	Item   string  `json:"item_id"`
	Rating float64 `json:"rating"`
	Date   string  `json:"date"`
	Text   string  `json:"text"`
}

func main() {
	count := flag.Int("n", 1_000_000, "reviews to make")
	most := flag.Int("sentences", 3, "most sentences in a review")
	words := flag.Int("words", math.MaxInt, "most words in a sentence")
	flag.Parse()
	var corpora [][]sentence
	for _, path := range flag.Args() {
		sentences, err := readSentences(path, *words)
		if err != nil {
			log.Fatal(err)
		}
		corpora = append(corpora, sentences)
	}
	if len(corpora) == 0 {
		log.Fatal("usage: recombine [-n REVIEWS] [-sentences MOST] [-words MOST] CORPUS... > made.jsonl.gz")
	}
	if err := write(corpora, *count, *most); err != nil {
		log.Fatal(err)
	}
}

func readSentences(path string, mostWords int) (sentences []sentence, err error) {
	for row, err := range reviews.ReadFile(path) {
		if err != nil {
			return nil, err
		}
		if row.HasRating && language.MayBeEnglish(row.Text) {
			for _, s := range text.Segment(row.Text).Sentences {
				if words := s.In(row.Text); len(strings.Fields(words)) <= mostWords {
					sentences = append(sentences, sentence{words, row.Rating})
				}
			}
		}
	}
	if len(sentences) == 0 {
		return nil, fmt.Errorf("%s has no rated English review", path)
	}
	return sentences, nil
}

func write(corpora [][]sentence, count, most int) error {
	out, random := gzip.NewWriter(os.Stdout), rand.New(rand.NewPCG(1, 1))
	skewed := func(n int) int { return int(float64(n) * math.Pow(random.Float64(), 2)) } // a few are far more active
	encoder, seen := json.NewEncoder(out), map[uint64]bool{}
	for repeats := 0; len(seen) < count; {
		item := skewed(count / reviewsPerItem)
		r := compose(corpora[item%len(corpora)], 1+random.IntN(most), random)
		hash := xxhash.Sum64String(r.Text)
		if seen[hash] {
			if repeats++; repeats > 10*count {
				return errors.New("the corpora have too few sentences for so many reviews")
			}
			continue
		}
		seen[hash] = true
		r.ID, r.User, r.Item = fmt.Sprint("r", len(seen)), fmt.Sprint("u", skewed(count/reviewsPerUser)), fmt.Sprint("i", item)
		r.Date = time.Date(2022, 1, 1+random.IntN(3*365), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		if err := encoder.Encode(r); err != nil {
			return err
		}
	}
	return out.Close()
}

func compose(sentences []sentence, length int, random *rand.Rand) (r review) {
	texts := make([]string, length)
	for i := range texts {
		s := sentences[random.IntN(len(sentences))]
		texts[i], r.Rating = s.text, r.Rating+s.stars
	}
	r.Text, r.Rating = strings.Join(texts, " "), math.Round(r.Rating/float64(length))
	return r
}
