package apre

import (
	"math/rand/v2"
	"slices"

	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/ratings"
)

// reviewBudget is the most reviews whose vectors a training holds: under 1 GB at the default width.
const reviewBudget = 1_000_000

// Sample is the bounded part of a corpus that towers and heads learn from and are judged on.
type Sample struct {
	Table                      *ratings.Table
	Training, Validation, Test []*ratings.Row
	// Reviews has a blank entry, by review id, for each review that the sample needs. The caller fills them in.
	Reviews map[string]*Review

	histories [2][][]*ratings.Row // by side and owner: training rows only
	biases    *bias.Blend         // fitted on training rows only
	residuals map[*ratings.Row]float32
}

// NewSample takes the rows with the lowest hashes, until it has enough targets or their owners' histories fill the budget.
func NewSample(table *ratings.Table, settings Settings) *Sample {
	s := &Sample{Table: table, Reviews: map[string]*Review{}}
	for _, side := range ratings.Sides {
		s.histories[side] = make([][]*ratings.Row, len(table.IDs[side]))
		for _, row := range table.Known(ratings.Training) {
			if history := &s.histories[side][row.Owner[side]]; len(*history) < 4*settings.History && !table.Anonymous(row, side) {
				*history = append(*history, row)
			}
		}
	}
	// Training rows are chosen first and held-out ones get their own room, so that the former do not depend on the latter.
	s.Training = s.take(table.Known(ratings.Training), settings.Targets, reviewBudget*8/10)
	s.Validation = s.take(table.Targets(ratings.Validation), settings.Targets/8, reviewBudget*9/10)
	s.Test = s.take(table.Targets(ratings.Test), settings.Targets/8, reviewBudget)

	var misses []float64
	s.biases, misses = bias.FitBlend(table, ratings.Training, s.Training)
	s.residuals = make(map[*ratings.Row]float32, len(misses))
	for i, row := range s.Training {
		s.residuals[row] = float32(misses[i])
	}
	return s
}

func (s *Sample) take(rows []*ratings.Row, most, budget int) []*ratings.Row {
	for i, row := range rows {
		if i == most || len(s.Reviews) >= budget {
			return rows[:i]
		}
		for _, side := range ratings.Sides {
			for _, past := range s.histories[side][row.Owner[side]] {
				if s.Reviews[past.ReviewID] == nil {
					s.Reviews[past.ReviewID] = &Review{}
				}
			}
		}
	}
	return rows
}

// batch is some ratings to predict, and the reviews to predict them from.
type batch struct {
	targets   []*ratings.Row
	owner     [2][]int64     // by side and target: an index into histories
	histories [2][][]*Review // by side
}

// trainingBatch hides from every profile the reviews that would give one of the targets away,
// and draws at most history of each owner's others.
func (s *Sample) trainingBatch(targets []*ratings.Row, history int, random *rand.Rand) batch {
	hidden := map[ratings.Tie]bool{}
	for _, row := range targets {
		for _, tie := range s.Table.Ties(row) {
			hidden[tie] = true
		}
	}
	return s.batch(targets, func(rows []*ratings.Row) []*ratings.Row {
		rows = slices.Clone(rows)
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		return slices.DeleteFunc(rows[:min(len(rows), history)], func(row *ratings.Row) bool {
			ties := s.Table.Ties(row)
			return hidden[ties[0]] || hidden[ties[1]]
		})
	})
}

// heldOutBatch uses whole histories: nothing in them is tied to a held-out row.
func (s *Sample) heldOutBatch(targets []*ratings.Row) batch {
	return s.batch(targets, func(rows []*ratings.Row) []*ratings.Row { return rows })
}

func (s *Sample) batch(targets []*ratings.Row, choose func([]*ratings.Row) []*ratings.Row) batch {
	b := batch{targets: targets}
	for _, side := range ratings.Sides {
		index := map[int32]int64{}
		for _, row := range targets {
			owner := row.Owner[side]
			if _, ok := index[owner]; !ok {
				var reviews []*Review
				for _, past := range choose(s.histories[side][owner]) {
					reviews = append(reviews, s.Reviews[past.ReviewID])
				}
				index[owner], b.histories[side] = int64(len(b.histories[side])), append(b.histories[side], reviews)
			}
			b.owner[side] = append(b.owner[side], index[owner])
		}
	}
	return b
}
