package match

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/viterin/partial"
)

// Sketch is the weightiest terms of some reviews. Each is a term and its weight, from 0 to 1, in two bytes each.
type Sketch []byte

const weightUnit = 1.0 / math.MaxUint16

func (s Sketch) all() iter.Seq2[Term, float32] {
	return func(yield func(Term, float32) bool) {
		for ; len(s) >= 4; s = s[4:] {
			entry := binary.LittleEndian.Uint32(s)
			if !yield(Term(entry), float32(entry>>16)*weightUnit) {
				return
			}
		}
	}
}

// dot returns the product with weights that are laid out by term.
func (s Sketch) dot(weights *[mostTerms]float32) float32 {
	var a, b float32 // two sums, so that one addition need not wait for the last
	for ; len(s) >= 8; s = s[8:] {
		pair := binary.LittleEndian.Uint64(s)
		a += weights[Term(pair)] * float32(uint16(pair>>16))
		b += weights[Term(pair>>32)] * float32(uint16(pair>>48))
	}
	for term, weight := range s.all() {
		a += weights[term] * weight / weightUnit
	}
	return (a + b) * weightUnit
}

// sums adds up weights by a small number, such as a term, and is emptied in the time that it took to fill.
type sums struct {
	values []float32
	used   []int32
}

func newSums(size int) sums { return sums{values: make([]float32, size)} }

// add takes a weight above zero.
func (s *sums) add(index int32, weight float32) {
	if s.values[index] == 0 {
		s.used = append(s.used, index)
	}
	s.values[index] += weight
}

type weighted struct {
	index  int32
	weight float32
}

// compare puts the weightier first, and of equal ones the lower index.
func (w weighted) compare(other weighted) int {
	if w.weight != other.weight {
		return descending(w.weight, other.weight)
	}
	return int(w.index - other.index)
}

// take empties the sums, and returns the largest that are above zero once adjusted, in no order.
func (s *sums) take(most int, adjust func(index int32, sum float32) float32) []weighted {
	all := make([]weighted, 0, len(s.used))
	for _, index := range s.used {
		if weight := adjust(index, s.values[index]); weight > 0 {
			all = append(all, weighted{index, weight})
		}
		s.values[index] = 0
	}
	s.used = s.used[:0]
	return some(all, most, weighted.compare)
}

// some returns the first few of a slice in an order that leaves no ties, and best also sorts them. They reorder the slice.
func some[T any](all []T, most int, order func(a, b T) int) []T {
	if len(all) <= most {
		return all
	}
	partial.TopKFunc(all, most, order)
	return all[:most]
}

func best[T any](all []T, most int, order func(a, b T) int) []T {
	all = some(all, most, order)
	slices.SortFunc(all, order)
	return all
}

// descending is quicker than cmp.Compare, for numbers that are never NaN.
func descending(a, b float32) int {
	if a > b {
		return -1
	} else if a < b {
		return 1
	}
	return 0
}

func pack(terms []weighted, scale float32) Sketch {
	s := make(Sketch, 0, 4*len(terms))
	for _, t := range terms {
		s = binary.LittleEndian.AppendUint32(s, uint32(t.index)|max(uint32(min(t.weight*scale, 1)/weightUnit), 1)<<16)
	}
	return s
}

// How many terms a sketch has.
const (
	userTerms     = 128
	itemTerms     = 64
	audienceTerms = 256
)

// Sketcher makes sketches. It is for one goroutine.
type Sketcher struct {
	vocabulary *Vocabulary
	terms      sums
}

// NewSketcher returns one for a vocabulary.
func NewSketcher(v *Vocabulary) *Sketcher { return &Sketcher{v, newSums(len(v.Words))} }

// User sketches a user's reviews.
func (s *Sketcher) User(reviews []Terms) Sketch { return s.sketch(reviews, userTerms) }

// Item sketches an item's reviews.
func (s *Sketcher) Item(reviews []Terms) Sketch { return s.sketch(reviews, itemTerms) }

// sketch weighs each term by TF-IDF, and gives the whole a length of one.
func (s *Sketcher) sketch(reviews []Terms, most int) Sketch {
	for _, terms := range reviews {
		for ; len(terms) >= 2; terms = terms[2:] {
			s.terms.add(int32(binary.LittleEndian.Uint16(terms)), 1)
		}
	}
	terms := s.terms.take(most, func(term int32, uses float32) float32 { return log1p(uses) * s.vocabulary.Rarity[term] })
	var squares float32
	for _, t := range terms {
		squares += t.weight * t.weight
	}
	return pack(terms, 1/sqrt(squares))
}

// audience sketches what an item's reviewers write of, in all their reviews, more than the usual user does.
// The second result is its product with the usual user's sketch.
func (s *Sketcher) audience(visits []*Visit) (_ Sketch, usual float32) {
	var voices float32
	for _, visit := range visits {
		voice := visit.voice()
		voices += voice
		for term, weight := range visit.Words.all() {
			s.terms.add(int32(term), voice*weight)
		}
	}
	terms := s.terms.take(audienceTerms, func(term int32, sum float32) float32 { return (sum - voices*s.vocabulary.Usual[term]) / (voices + 1) })
	for _, t := range terms {
		usual += t.weight * s.vocabulary.Usual[t.index]
	}
	return pack(terms, 1), usual
}

func log1p(x float32) float32 { return float32(math.Log(1 + float64(x))) }
func sqrt(x float32) float32  { return float32(math.Sqrt(float64(x))) }
