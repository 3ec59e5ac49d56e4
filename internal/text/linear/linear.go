// Package linear is the classifier behind the part-of-speech tagger and the parser: a linear
// model over hashed features, trained as an averaged perceptron (Collins 2002).
//
// A feature hashes to a place in one array of weights, and the weights of its classes are the
// ones that follow. Keys are not stored, so a model is just those bytes and needs no loading.
package linear

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// Slot names one fact about an example, such as the tag of the previous word. Slot 0 is never set.
type Slot uint8

// Template is a conjunction of facts. The empty template is the bias.
type Template [4]Slot

// Example holds a hash of the fact in each slot.
type Example [256]uint32

// Set records a fact.
func (e *Example) Set(slot Slot, value uint32) {
	h := (uint64(value)<<8 | uint64(slot)) * 0x9e3779b97f4a7c15
	e[slot] = uint32((h ^ h>>32) * 0xd6e8feb86659fd93 >> 32)
}

// Hash turns a string into a fact's value.
func Hash(s string) uint32 { return uint32(xxhash.Sum64String(s)) }

// Scorer is a Model, or a Trainer whose weights are still changing.
type Scorer interface {
	// Score writes the score of each class.
	Score(e *Example, scores *Scores)
}

// Scores has a score for each class.
type Scores [64]int32

// Best returns the highest-scoring class in [from, to), the first of them on a tie.
func (s *Scores) Best(from, to int) int {
	best := from
	for class := from + 1; class < to; class++ {
		if s[class] > s[best] {
			best = class
		}
	}
	return best
}

// maxTemplates keeps a sum of one byte per template within 16 bits.
const maxTemplates = 128

// Shape is all that defines a model but its weights.
type Shape struct {
	Classes   int // at most len(Scores)
	Bits      uint8
	Templates []Template // at most 128
}

// Size returns the number of weights. The last place has room after it for all its classes.
func (s *Shape) Size() int { return 1<<s.Bits + len(Scores{}) }

// place returns where the weights of one feature start.
func (s *Shape) place(e *Example, t *Template) uint32 {
	return (e[t[0]] + e[t[1]] + e[t[2]] + e[t[3]]) >> ((32 - s.Bits) & 31)
}

// Model is a trained classifier. It is safe for concurrent use.
type Model struct {
	*Shape
	Weights []byte // Size() of them, each an int8
}

// Score writes the score of each class. It adds eight classes at a time: offset by 128, the even
// and the odd bytes of a machine word are each four unsigned 16-bit sums.
func (m Model) Score(e *Example, scores *Scores) {
	const signs, evenBytes = 0x8080808080808080, 0x00ff00ff00ff00ff
	var buffer [maxTemplates]uint32
	places := buffer[:len(m.Templates)]
	for i := range places {
		places[i] = m.place(e, &m.Templates[i])
	}
	offset := int32(128 * len(places))
	for class := 0; class < m.Classes; class += 8 {
		var even, odd uint64
		weights := m.Weights[class:]
		for _, place := range places {
			eight := binary.LittleEndian.Uint64(weights[place:place+8]) ^ signs
			even += eight & evenBytes
			odd += eight >> 8 & evenBytes
		}
		for lane := class; lane < class+8; lane += 2 {
			scores[lane] = int32(uint16(even)) - offset
			scores[lane+1] = int32(uint16(odd)) - offset
			even, odd = even>>16, odd>>16
		}
	}
}
