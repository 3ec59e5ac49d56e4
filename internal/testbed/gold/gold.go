// Package gold reads reviews labelled with aspect-opinion pairs and scores predictions against them.
//
// Files count offsets in code points. In memory they are bytes, like every other text.Span.
package gold

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/gzip"

	"aspectmill/internal/nlp/text"
)

// Review is a text with every pair that its labellers found.
type Review struct {
	ID    string
	Text  string
	Pairs []Pair
	// Targets are pairs with no opinion span, from a set that marks none.
	Targets []Pair
}

// Pair is an opinion on an aspect. An empty aspect is the item itself.
type Pair struct {
	Aspect, Opinion text.Span
	Polarity        string // positive, negative or neutral
}

// Read loads a JSON Lines file of {review_id, text, pairs: [{aspect, opinion, polarity}]},
// where a span is [start, end] and a null aspect is the item itself. A set may have targets: [{aspect, polarity}] instead.
func Read(path string) ([]Review, error) {
	type row struct {
		ID             id `json:"review_id"`
		Text           *string
		Pairs, Targets []filePair
	}
	var reviews []Review
	err := EachLine(path, func(r row) error {
		if r.Text == nil {
			return errors.New(`no "text": a labelled review has review_id, text and pairs`)
		}
		review := Review{ID: string(r.ID), Text: *r.Text}
		for i, p := range slices.Concat(r.Pairs, r.Targets) {
			if !slices.Contains([]string{"positive", "negative", "neutral"}, p.Polarity) {
				return fmt.Errorf("polarity %q: use positive, negative or neutral", p.Polarity)
			}
			var err error
			pair := Pair{Polarity: p.Polarity}
			if i < len(r.Pairs) {
				pair, err = p.in(review.Text)
				review.Pairs = append(review.Pairs, pair)
			} else if len(p.Aspect) != 2 || p.Aspect[0] != p.Aspect[1] { // an empty target names nothing
				pair.Aspect, err = ByteSpan(review.Text, p.Aspect)
				review.Targets = append(review.Targets, pair)
			}
			if err != nil {
				return err
			}
		}
		reviews = append(reviews, review)
		return nil
	})
	return reviews, err
}

// ReadPredictions loads the JSON lines that `export pairs` and `extract` write, and returns the
// pairs of each review in turn. It skips pairs of other reviews, and pairs found in titles.
func ReadPredictions(path string, reviews []Review) ([][]Pair, error) {
	type row struct {
		ID              id `json:"review_id"`
		Field, Polarity string
		AspectStart     *int `json:"aspect_start"`
		AspectEnd       int  `json:"aspect_end"`
		OpinionStart    int  `json:"opinion_start"`
		OpinionEnd      int  `json:"opinion_end"`
	}
	position := make(map[id]int, len(reviews))
	for i, review := range reviews {
		position[id(review.ID)] = i
	}
	predicted := make([][]Pair, len(reviews))
	err := EachLine(path, func(r row) error {
		i, known := position[r.ID]
		if !known || r.Field == "title" {
			return nil
		}
		p := filePair{Opinion: []int{r.OpinionStart, r.OpinionEnd}, Polarity: r.Polarity}
		if r.AspectStart != nil {
			p.Aspect = []int{*r.AspectStart, r.AspectEnd}
		}
		pair, err := p.in(reviews[i].Text)
		predicted[i] = append(predicted[i], pair)
		return err
	})
	return predicted, err
}

// id is a review id, which files write as a string or as a number.
type id string

func (i *id) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(i))
	}
	*i = id(data)
	return nil
}

// filePair is a pair with offsets in code points.
type filePair struct {
	Aspect, Opinion []int
	Polarity        string
}

func (p filePair) in(source string) (Pair, error) {
	pair := Pair{Polarity: p.Polarity}
	var err error
	if pair.Opinion, err = ByteSpan(source, p.Opinion); err != nil {
		return pair, fmt.Errorf("opinion: %w", err)
	}
	if p.Aspect != nil {
		if pair.Aspect, err = ByteSpan(source, p.Aspect); err != nil {
			return pair, fmt.Errorf("aspect: %w", err)
		}
	}
	return pair, nil
}

// ByteSpan turns [start, end] in code points into bytes.
func ByteSpan(source string, points []int) (text.Span, error) {
	runes := []rune(source)
	if len(points) != 2 || points[0] < 0 || points[0] >= points[1] || points[1] > len(runes) {
		return text.Span{}, fmt.Errorf("%v is not a span [start, end] in a text of %d code points", points, len(runes))
	}
	offset := func(point int) int32 { return int32(len(string(runes[:point]))) }
	return text.Span{Start: offset(points[0]), End: offset(points[1])}, nil
}

// EachLine decodes each line that is not blank, and names the line in any error.
func EachLine[Row any](path string, take func(Row) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read

	var content io.Reader = file
	if filepath.Ext(path) == ".gz" {
		if content, err = gzip.NewReader(file); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, math.MaxInt32)
	for number := 1; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var row Row
		if err = json.Unmarshal(lines.Bytes(), &row); err == nil {
			err = take(row)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, number, err)
		}
	}
	return lines.Err()
}
