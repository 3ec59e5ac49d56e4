package workers

import (
	"iter"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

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

// KnownAspects are the aspects of a network, with what it takes to find their pairs in later reviews.
// They outlive the corpus, so the words that lead to them, which may be one deleted review's, are kept only as hashes.
type KnownAspects struct {
	Names    []string // sorted, so that their numbers do not hang on close counts
	Settings aspe.Settings
	Learnt   map[string]aspe.Polarity // by the hash of a term
	Merged   map[string]string        // by the hash of a lemma: one of Names
}

func hashOf(word string) string { return strconv.FormatUint(xxhash.Sum64String(word), 36) }

// NewKnownAspects takes the n most mentioned aspects.
func NewKnownAspects(model aspe.Model, n int) KnownAspects {
	known := KnownAspects{slices.Sorted(slices.Values(TopAspects(model, n))), model.Settings, map[string]aspe.Polarity{}, map[string]string{}}
	for term, polarity := range model.Learnt {
		known.Learnt[hashOf(term)] = polarity
	}
	for lemma, name := range model.Names {
		if slices.Contains(known.Names, name) {
			known.Merged[hashOf(lemma)] = name
		}
	}
	return known
}

// ModelFor returns as much of the model that the aspects came from as those rows need.
func (k KnownAspects) ModelFor(rows []Row) aspe.Model {
	model := aspe.Model{Settings: k.Settings, Learnt: map[string]aspe.Polarity{}, Names: map[string]string{}}
	for i := range rows {
		for _, candidates := range rows[i].Candidates {
			for _, candidate := range candidates {
				if polarity, ok := k.Learnt[hashOf(candidate.Term)]; ok {
					model.Learnt[candidate.Term] = polarity
				}
				if name, ok := k.Merged[hashOf(candidate.Aspect)]; ok {
					model.Names[candidate.Aspect] = name
				}
			}
		}
	}
	return model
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
