package statements

import (
	"slices"

	"github.com/viterin/vek/vek32"
)

// The network's sizes, and the names of its weights.
const (
	pieceWidth  = 128
	phraseWidth = 128
	gistWidth   = 256
	cueWidth    = 96
	judgeWidth  = 96

	tableName   = "table"  // [vocabulary, pieceWidth]
	phraseLayer = "phrase" // reads a piece and its two neighbours
	gistLayer   = "gist"   // reads the whole clause
	vectorLayer = "vector"
	cueLayer    = "cue" // reads the tagger's vector for a piece
	judgeLayer  = "judge"
	classLayer  = "class"
	reasonsName = "reasons" // [reasons, Dimensions]: where each labelled reason lies
	guessLayer  = "guess"   // the class again, from the words alone

	padding = 0 // the piece before the first and after the last
	// bagLength is the length that the mean of a clause's pieces is scaled to, which makes its elements about 1.
	bagLength = 8
)

// reading is what the network makes of a clause's words alone.
type reading struct{ bag, gist []float32 }

func (m *Model) read(pieces []int32) reading {
	rows := make([]float32, (len(pieces)+2)*pieceWidth)
	for i, id := range slices.Concat([]int32{padding}, pieces, []int32{padding}) {
		m.table.copyRow(rows[i*pieceWidth:][:pieceWidth], id)
	}
	bag := make([]float32, pieceWidth)
	for i := range pieces {
		vek32.Add_Inplace(bag, rows[(i+1)*pieceWidth:][:pieceWidth])
	}
	vek32.MulNumber_Inplace(bag, bagLength/max(vek32.Norm(bag), 1e-6))
	phrases := m.phrase.pool(rows, len(pieces), pieceWidth)
	return reading{bag, relu(m.gist.apply(slices.Concat(bag, phrases)))}
}

func (m *Model) direction(r reading) []float32 {
	return unit(m.project.apply(slices.Concat(r.bag, r.gist)))
}

// classify returns the probability of each class.
func (m *Model) classify(r reading, tokens []float32) []float32 {
	cues := m.cue.pool(tokens, len(tokens)/m.cue.in, m.cue.in)
	return softmax(m.class.apply(relu(m.judge.apply(slices.Concat(r.gist, cues)))))
}

// linear is a layer with a row of weights for each output.
type linear struct {
	in         int
	rows, bias []float32
}

func (l linear) apply(x []float32) []float32 { return l.applyInto(make([]float32, len(l.bias)), x) }

func (l linear) applyInto(y, x []float32) []float32 {
	for i, bias := range l.bias {
		y[i] = bias + vek32.Dot(l.rows[i*l.in:][:l.in], x)
	}
	return y
}

// applyAt applies the layer at count places in x, stride apart, and leaves the results in y, one after another.
func (l linear) applyAt(y, x []float32, count, stride int) {
	for i := range count {
		l.applyInto(y[i*len(l.bias):], x[i*stride:][:l.in])
	}
}

// pool applies the layer at count places in x, stride apart. It returns the mean of the results, and then their maximum.
func (l linear) pool(x []float32, count, stride int) []float32 {
	out := len(l.bias)
	pooled, ys := make([]float32, 2*out), make([]float32, 3*out)
	for i := 0; i < count; i += 3 {
		n := min(3, count-i)
		if n == 3 {
			l.applyThrice(ys, x[i*stride:], stride)
		} else {
			l.applyAt(ys, x[i*stride:], n, stride)
		}
		for y := range slices.Chunk(relu(ys[:n*out]), out) {
			vek32.Add_Inplace(pooled[:out], y)
			vek32.Maximum_Inplace(pooled[out:], y)
		}
	}
	vek32.DivNumber_Inplace(pooled[:out], float32(max(count, 1)))
	return pooled
}

func relu(x []float32) []float32 {
	vek32.MaximumNumber_Inplace(x, 0)
	return x
}

func softmax(x []float32) []float32 {
	vek32.SubNumber_Inplace(x, vek32.Max(x))
	vek32.MaximumNumber_Inplace(x, -30) // vek's Exp is wrong far below zero
	vek32.Exp_Inplace(x)
	vek32.DivNumber_Inplace(x, vek32.Sum(x))
	return x
}

// table holds a vector for each piece, in signed bytes with a scale for each row.
type table struct {
	bytes  []byte
	scales []float32
}

func (t table) copyRow(into []float32, id int32) {
	for i, b := range t.bytes[int(id)*pieceWidth:][:pieceWidth] {
		into[i] = float32(int8(b)) * t.scales[id]
	}
}
