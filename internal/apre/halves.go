package apre

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/x448/float16"
)

// Halves are little-endian float16 numbers, the form in which vectors are stored.
type Halves []byte

// ToHalves rounds floats to half precision.
func ToHalves(floats []float32) Halves {
	halves := make(Halves, 2*len(floats))
	for i, x := range floats {
		binary.LittleEndian.PutUint16(halves[2*i:], float16.Fromfloat32(x).Bits())
	}
	return halves
}

// Len returns how many numbers there are.
func (h Halves) Len() int { return len(h) / 2 }

// AppendTo appends the numbers to floats.
func (h Halves) AppendTo(floats []float32) []float32 {
	table, start := halfValues(), len(floats)
	floats = slices.Grow(floats, h.Len())[:start+h.Len()]
	for i := range floats[start:] {
		floats[start+i] = table[binary.LittleEndian.Uint16(h[2*i:])]
	}
	return floats
}

// halfValues makes widening a look-up, since training does it to every vector in every epoch.
var halfValues = sync.OnceValue(func() *[1 << 16]float32 {
	var table [1 << 16]float32
	for bits := range table {
		table[bits] = float16.Frombits(uint16(bits)).Float32()
	}
	return &table
})
