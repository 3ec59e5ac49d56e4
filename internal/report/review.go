package report

import (
	"cmp"
	"math"
	"time"
	"unicode/utf8"

	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
)

// Review is what the report needs of one review.
type Review struct {
	ID        string
	UserID    string // never shown, even where a kept column or a quote repeats it
	ItemID    string
	ItemName  string
	Rating    *float64
	Time      time.Time
	Kept      []string
	Copy      bool // it counts for its item, and in no total
	Sentences []Sentence
	Pairs     []Pair
}

// Pair is an opinion, and where it was found.
type Pair struct {
	aspe.Mention
	Term        string
	Quotability float32

	Place                           [2]int32 // its field and sentence
	Sentence                        string   // empty if it may not be quoted
	AspectSpan, OpinionSpan         text.Span
	PersonalAspect, PersonalOpinion bool // those words are part of a personal detail
}

// Sentence is a sentence that has a category, and may be quoted.
type Sentence struct {
	Text     string
	Category string
	Term     string // the word that decided it
	Score    float32
}

// stars sums ratings in thousandths, so that their order does not matter.
type stars struct{ Ratings, Thousandths int64 }

func (s *stars) add(rating *float64) {
	if rating != nil {
		s.merge(stars{1, int64(math.Round(*rating * 1000))})
	}
}

func (s *stars) merge(other stars) {
	s.Ratings += other.Ratings
	s.Thousandths += other.Thousandths
}

func (s stars) mean() float64 {
	return math.Round(float64(s.Thousandths)/float64(max(1, s.Ratings))) / 1000
}

// itemName returns what the report calls an item: its name, cut to a readable length, or else its id.
func itemName(name, id string) string { return abbreviate(cmp.Or(name, id)) }

func abbreviate(name string) string {
	const most = 90
	if utf8.RuneCountInString(name) > most {
		return string([]rune(name)[:most]) + "…"
	}
	return name
}

func monthOf(t time.Time) int { return t.Year()*12 + int(t.Month()) - 1 }

func monthName(month int) string {
	return time.Date(month/12, time.Month(month%12+1), 1, 0, 0, 0, 0, time.UTC).Format("2006-01")
}
