package themes

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"aspectmill/internal/statements"
)

// Version changes when the same statements would get other themes.
const Version = 4

// Statement is what themes are made of. Verdicts are ignored.
type Statement struct {
	Text             string
	Language         string // empty for English
	Kind             statements.Kind
	Vector           statements.Vector
	ReviewID, ItemID string
}

// kinds are those that have themes.
var kinds = []statements.Kind{statements.Problem, statements.Request, statements.Praise}

// Model is a corpus's themes. It holds no reviewer's text but the names, and no vector but theirs and means over several reviews.
type Model struct {
	Space  string // the statements.Digest of its vectors
	Frames map[statements.Kind]Frame
	Themes []Theme
}

// Theme is the statements of one kind that give the same reason.
type Theme struct {
	ID      string
	Kind    statements.Kind
	Name    string
	NameAt  []float32 // where a name that is not English lies, since it takes BERT to tell
	Centre  []float32 // of length 1, in its kind's Frame
	Floor   float32   // the least cosine with Centre of a statement that belongs
	PartOf  string    // the id of the theme that it says the same as, which then gets its statements
	Sources []uint64  // the ReviewHash of each review that the name rests on
}

// ReviewHash stands for a review in [Theme.Sources].
func ReviewHash(reviewID string) uint64 { return xxhash.Sum64String(reviewID) }

// SampleSize is how many statements, other than verdicts, Fit is meant for. It takes a few seconds on so many.
const SampleSize = 100_000

// Rank orders reviews for the sample, lowest first, given how many reviews the item has. An item's part of the sample
// grows with the square root of that, so that a small item's own theme is seen.
func Rank(reviewID string, itemReviews int) float64 {
	return float64(ReviewHash(reviewID)) / math.MaxUint64 * math.Sqrt(float64(max(itemReviews, 1)))
}

// Outdated reports whether the model comes from other statement weights, or is the zero Model. Only Fit can use it then.
func (m Model) Outdated() bool { return m.Space != statements.Digest() }

// Forget returns the model without the erased reviews. A theme whose name rested on one loses its Sources,
// and must go through Rename or Fit before it is used.
func (m Model) Forget(erased func(reviewHash uint64) bool) Model {
	m.Themes = slices.Clone(m.Themes)
	for i, theme := range m.Themes {
		if slices.ContainsFunc(theme.Sources, erased) {
			m.Themes[i].Sources, m.Themes[i].NameAt = nil, nil
		}
	}
	return m
}

func (m Model) ofKind(kind statements.Kind) []Theme {
	return slices.DeleteFunc(slices.Clone(m.Themes), func(t Theme) bool { return t.Kind != kind })
}

// ordered returns the statements of one kind in an order that looks random, and does not depend on the order given.
func ordered(all []Statement, kind statements.Kind) []*Statement {
	type hashed struct {
		hash uint64
		*Statement
	}
	var list []hashed
	for i := range all {
		if s := &all[i]; s.Kind == kind {
			list = append(list, hashed{xxhash.Sum64String(s.Text + s.ReviewID), s})
		}
	}
	slices.SortFunc(list, func(a, b hashed) int {
		if a.hash != b.hash {
			return cmp.Compare(a.hash, b.hash)
		}
		return cmp.Or(cmp.Compare(a.ReviewID, b.ReviewID), cmp.Compare(a.ItemID, b.ItemID), slices.Compare(a.Vector[:], b.Vector[:]))
	})
	picked := make([]*Statement, len(list))
	for i := range list {
		picked[i] = list[i].Statement
	}
	return picked
}
