package apre

import (
	"math/rand/v2"
	"slices"

	"aspectmill/internal/apre/ratings"
)

// batch is some ratings to predict, and the reviews to predict them from.
type batch struct {
	owner     [2][]int64     // by side and target: an index into histories
	histories [2][][]*Review // by side
}

// epoch deals the training rows into batches. Pooling histories is most of a step's work, so in a large batch a few
// ratings of one item come together: few enough that hiding them leaves its profile much the same.
func (s *Sample) epoch(size int, random *rand.Rand) [][]*ratings.Row {
	const fewestItems, historyPerTarget = 128, 8
	rows := slices.Clone(s.Training)
	shuffle(rows, random)
	if size >= 2*fewestItems {
		runs := s.byItem(rows, func(row *ratings.Row) int {
			return min(size/fewestItems, len(s.history(row, ratings.Item).rows)/historyPerTarget)
		})
		shuffle(runs, random)
		rows = slices.Concat(runs...)
	}
	return slices.Collect(slices.Chunk(rows, size))
}

func shuffle[T any](all []T, random *rand.Rand) {
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
}

// trainingBatch draws at most so many reviews of each owner, and hides those that would give one of the targets away.
func (s *Sample) trainingBatch(targets []*ratings.Row, most int, random *rand.Rand) batch {
	hidden := map[ratings.Tie]bool{}
	for _, row := range targets {
		for _, tie := range s.Table.Ties(row) {
			hidden[tie] = true
		}
	}
	return s.batch(targets, func(h *history) []*Review {
		drawn := random.Perm(len(h.rows))[:min(len(h.rows), most)]
		reviews := make([]*Review, 0, len(drawn))
		for _, i := range drawn {
			if ties := s.Table.Ties(h.rows[i]); !hidden[ties[0]] && !hidden[ties[1]] {
				reviews = append(reviews, h.reviews[i])
			}
		}
		return reviews
	})
}

// heldOutBatch uses whole histories: nothing in them is tied to a held-out row.
func (s *Sample) heldOutBatch(targets []*ratings.Row) batch {
	return s.batch(targets, func(h *history) []*Review { return h.reviews })
}

func (s *Sample) batch(targets []*ratings.Row, choose func(*history) []*Review) batch {
	var b batch
	for _, side := range ratings.Sides {
		index := map[int32]int64{}
		for _, row := range targets {
			owner := row.Owner[side]
			if _, ok := index[owner]; !ok {
				index[owner], b.histories[side] = int64(len(b.histories[side])), append(b.histories[side], choose(s.history(row, side)))
			}
			b.owner[side] = append(b.owner[side], index[owner])
		}
	}
	return b
}
