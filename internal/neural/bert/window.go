package bert

import (
	"slices"

	"aspectmill/internal/nlp/text"
)

// MaxWindow is the most pieces that a window holds.
const MaxWindow = 128

// Window is what the encoder reads at once: [CLS], the pieces of some sentences, [SEP].
type Window []Piece

// Windows covers a document with windows of whole sentences, as many to each as fit in length pieces.
// A sentence is cut, between words, only if it is too long for MaxWindow. An empty document has one empty window.
func (t *Tokenizer) Windows(doc text.Doc, length int) []Window {
	var windows []Window
	emit := func(pieces []Piece) {
		windows = append(windows, slices.Concat(Window{{ID: t.cls, Sentence: -1}}, pieces, Window{{ID: t.sep, Sentence: -1}}))
	}
	pending := make([]Piece, 0, len(doc.Text)/4) // about as many as English has
	for index, sentence := range doc.Sentences {
		before := len(pending)
		pending = t.Append(pending, doc.Text, sentence.Span)
		for i := before; i < len(pending); i++ {
			pending[i].Sentence = int32(index)
		}
		if before > 0 && len(pending)+2 > min(length, MaxWindow) {
			emit(pending[:before])
			pending = pending[before:]
		}
		for len(pending)+2 > MaxWindow {
			cut := cutPoint(pending)
			emit(pending[:cut])
			pending = pending[cut:]
		}
	}
	if len(pending) > 0 || len(windows) == 0 {
		emit(pending)
	}
	return windows
}

// cutPoint returns where to end the first window of an overlong sentence. It leaves no stub without context.
func cutPoint(pieces []Piece) int {
	limit := min(MaxWindow-2, len(pieces)/2)
	for cut := limit; cut > 0; cut-- {
		if !pieces[cut].Continues {
			return cut
		}
	}
	return limit
}

// Batches groups the indices of windows into batches of one length, with at most about pieces pieces in each.
// It keeps the windows' order within a length, and makes that length's batches equal in size.
func Batches(windows []Window, pieces int) [][]int {
	var batches [][]int
	for length, group := range byLength(windows, 1) {
		count := batchCount(len(group), length, pieces)
		for i := range count {
			batches = append(batches, group[i*len(group)/count:(i+1)*len(group)/count])
		}
	}
	return batches
}

// byLength lists the indices of windows under their length, rounded up to a multiple of step.
func byLength(windows []Window, step int) (groups [MaxWindow + 1][]int) {
	for i, window := range windows {
		length := (len(window) + step - 1) / step * step
		groups[length] = append(groups[length], i)
	}
	return groups
}

// batchCount returns how many batches of about so many pieces the windows of a length make.
func batchCount(windows, length, pieces int) int {
	return min(windows, (windows*length+pieces-1)/pieces)
}

// Longest returns the length that a batch is padded to.
func Longest(windows []Window) (length int) {
	for _, window := range windows {
		length = max(length, len(window))
	}
	return length
}

// Pick returns the items at some indices, such as one of [Batches].
func Pick[T any](items []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = items[index]
	}
	return picked
}
