package workers

import (
	"iter"

	"aspectmill/internal/apre"
	"aspectmill/internal/aspe"
	"aspectmill/schemas"
)

// AspectIndex numbers the aspects that a model of ratings knows.
type AspectIndex map[string]int32

// TopAspects returns the names of the n most mentioned aspects.
func TopAspects(model aspe.Model, n int) []string {
	names := make([]string, min(n, len(model.Aspects)))
	for i := range names {
		names[i] = model.Aspects[i].Name
	}
	return names
}

// NewAspectIndex numbers names in their order.
func NewAspectIndex(names []string) AspectIndex {
	index := make(AspectIndex, len(names))
	for i, name := range names {
		index[name] = int32(i)
	}
	return index
}

// IndexedPair is a pair on a numbered aspect.
type IndexedPair struct {
	aspe.Pair
	AspectIndex int32
	Field       int
	Row         int // of its candidate, counted through the review's fields
}

// Pairs yields a review's pairs on the numbered aspects.
func (index AspectIndex) Pairs(model aspe.Model, row *Row) iter.Seq[IndexedPair] {
	return func(yield func(IndexedPair) bool) {
		before := 0
		for field := range schemas.Fields {
			for _, pair := range model.Pairs(row.Candidates[field]) {
				if aspect, ok := index[pair.Name]; ok && !yield(IndexedPair{pair, aspect, field, before + pair.Index}) {
					return
				}
			}
			before += len(row.Candidates[field])
		}
	}
}

// Opinion returns the pair as APRE takes it.
func (p IndexedPair) Opinion() apre.Opinion {
	opinion := apre.Opinion{Aspect: p.AspectIndex, Row: p.Row}
	switch p.Polarity {
	case aspe.Positive:
		opinion.Polarity = 1
	case aspe.Negative:
		opinion.Polarity = -1
	}
	return opinion
}
