package pos

import "aspectmill/internal/text/linear"

// Settings, tuned on the development set.
const (
	epochs     = 5
	step       = 3
	margin     = 60
	dropout    = 0.10
	proseScale = 8
)

// Sentence is a training example.
type Sentence struct {
	Words []Word
	Tags  []uint8
}

// Train goes on from prose's weights on the given sentences. Tags are indexes into tagNames.
func Train(sentences []Sentence, tagNames []string) (linear.Model, error) {
	trainer := linear.NewTrainer(Shape)
	if err := presetProse(trainer, tagNames, proseScale); err != nil {
		return linear.Model{}, err
	}
	var e linear.Example
	var predicted []uint8
	return trainer.Run(len(sentences), epochs, dropout, func(n int) {
		s := sentences[n]
		predicted = predicted[:0]
		for i, gold := range s.Tags {
			describe(&e, s.Words, predicted, i)
			predicted = append(predicted, uint8(trainer.Classify(&e, int(gold), step, margin)))
		}
	}), nil
}
