package pos

import (
	"context"

	"aspectmill/internal/nlp/text/linear"
)

// Settings, tuned on the development set.
const (
	epochs     = 8
	step       = 2
	margin     = 150
	dropout    = 0.1
	proseScale = 12
)

// Sentence is a training example.
type Sentence struct {
	Words []Word
	Tags  []uint8
}

// Train goes on from the base's weights, which it leaves as they are, on the given sentences.
func Train(ctx context.Context, base linear.Model, sentences []Sentence) (linear.Model, error) {
	trainer := linear.NewTrainer(base)
	var e linear.Example
	var predicted []uint8
	return trainer.Run(ctx, len(sentences), epochs, dropout, func(n int) {
		s := sentences[n]
		predicted = predicted[:0]
		for i, gold := range s.Tags {
			describe(&e, s.Words, predicted, i)
			predicted = append(predicted, uint8(trainer.Classify(&e, int(gold), step, margin)))
		}
	})
}
