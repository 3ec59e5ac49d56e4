package schemas

import (
	"encoding/binary"
	"slices"
)

// Sketch is a small even sample of a corpus: the lowest hashes of its reviews' contents, ascending.
type Sketch []uint64

const sketchSize = 1024

// Add offers a review by its Key.Content.
func (s *Sketch) Add(content Hash) {
	hash := binary.BigEndian.Uint64(content[:])
	if len(*s) == sketchSize && hash >= (*s)[sketchSize-1] {
		return
	}
	if at, found := slices.BinarySearch(*s, hash); !found {
		*s = slices.Insert(*s, at, hash)[:min(len(*s)+1, sketchSize)]
	}
}

// MostlyGone reports whether a later corpus lacks over half of these reviews.
func (s Sketch) MostlyGone(later Sketch) bool {
	const fewest = 8 // a corpus that has grown a hundredfold shows too few of them to tell
	seen, gone := 0, 0
	for _, hash := range s {
		at, found := slices.BinarySearch(later, hash)
		if at == sketchSize { // past the end of the later sample, where it says nothing
			break
		}
		if seen++; !found {
			gone++
		}
	}
	return 2*gone > seen && seen >= min(len(s), fewest)
}
