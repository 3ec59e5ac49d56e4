package gold

import (
	"math"
	"slices"
	"strings"

	"aspectmill/internal/nlp/text"
)

// slackWords is how much longer than the labelled span a predicted one may be.
const slackWords = 3

// Scores are percentages, rounded to one decimal place.
type Scores struct {
	Precision        float64 `json:"precision"`
	Recall           float64 `json:"recall"`
	F1               float64 `json:"f1"`
	ExactF1          float64 `json:"exact_f1"`
	PolarityAccuracy float64 `json:"polarity_accuracy"` // of the matched pairs
}

// Score compares predicted[i] with the pairs of reviews[i]. Where the labels mark no opinion
// on the item itself, as SemEval's do not, such predictions are left out.
func Score(reviews []Review, predicted [][]Pair) Scores {
	marksItem := MarksItem(reviews)
	var wanted, got, matched, exact, rightPolarity int
	for i, review := range reviews {
		wanted += len(review.Pairs)
		for j, match := range review.Match(predicted[i]) {
			pair := predicted[i][j]
			if marksItem || !pair.onItem() {
				got++
			}
			if match < 0 {
				continue
			}
			matched++
			if pair.sameSpans(review.Pairs[match]) {
				exact++
			}
			if pair.Polarity == review.Pairs[match].Polarity {
				rightPolarity++
			}
		}
	}
	return Scores{
		Precision:        percent(matched, got),
		Recall:           percent(matched, wanted),
		F1:               percent(2*matched, wanted+got),
		ExactF1:          percent(2*exact, wanted+got),
		PolarityAccuracy: percent(rightPolarity, matched),
	}
}

// MarksItem reports whether the labels include opinions on the item itself.
func MarksItem(reviews []Review) bool {
	return slices.ContainsFunc(reviews, func(r Review) bool { return slices.ContainsFunc(r.Pairs, Pair.onItem) })
}

// Match returns, for each prediction, the index of the labelled pair that it matches, or -1.
// Both spans must overlap the labelled ones, and each labelled pair is matched once.
func (r Review) Match(predicted []Pair) []int {
	matches := make([]int, len(predicted))
	taken := make([]bool, len(r.Pairs))
	for i, got := range predicted {
		match := -1
		for j, want := range r.Pairs {
			if taken[j] || !r.fits(got.Aspect, want.Aspect) || !r.fits(got.Opinion, want.Opinion) {
				continue
			}
			if got.sameSpans(want) {
				match = j
				break
			}
			if match < 0 {
				match = j
			}
		}
		if matches[i] = match; match >= 0 {
			taken[match] = true
		}
	}
	return matches
}

func (r Review) fits(got, want text.Span) bool {
	if got.Empty() || want.Empty() {
		return got.Empty() == want.Empty()
	}
	words := func(s text.Span) int { return len(strings.Fields(s.In(r.Text))) }
	return got.Overlaps(want) && words(got)-words(want) <= slackWords
}

func (p Pair) onItem() bool { return p.Aspect.Empty() }

func (p Pair) sameSpans(other Pair) bool {
	return p.Opinion == other.Opinion && (p.Aspect == other.Aspect || p.onItem() && other.onItem())
}

func percent(part, whole int) float64 {
	return math.RoundToEven(1000*float64(part)/float64(max(whole, 1))) / 10
}
