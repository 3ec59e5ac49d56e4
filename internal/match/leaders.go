package match

import "cmp"

// Leaders are the items that are candidates whatever a user has reviewed. The zero value takes a merge.
type Leaders struct {
	Popular []Leader   // by their reviews
	Regular []Leader   // by their Regulars
	Rated   []Leader   // by their biases
	Aspects [][]Leader // by their stances on each aspect
}

// Leader is an item in a list, of which the highest scores come first.
type Leader struct {
	Key   Key
	Score float32
}

func (l Leader) compare(other Leader) int {
	return cmp.Or(descending(l.Score, other.Score), cmp.Compare(l.Key, other.Key))
}

// How long the lists are. The popular ones also fill up a long ranking.
const (
	mostPopular = 1000
	mostLeaders = 20
)

// NewLeaders finds them among some items.
func NewLeaders(items []Listing, aspects int) (leaders Leaders) {
	all := Leaders{Aspects: make([][]Leader, aspects)}
	for _, item := range items {
		key := KeyOf(item.ID)
		all.Popular = append(all.Popular, Leader{key, float32(item.Reviews)})
		all.Regular = append(all.Regular, Leader{key, float32(item.Regulars)})
		all.Rated = append(all.Rated, Leader{key, float32(item.Bias.Offset)})
		for _, trait := range item.Aspects {
			if s := stance(trait.Tally); s > 0 {
				all.Aspects[trait.Aspect] = append(all.Aspects[trait.Aspect], Leader{key, s})
			}
		}
	}
	leaders.Merge(all)
	return leaders
}

// Merge takes in the leaders of other items.
func (l *Leaders) Merge(other Leaders) {
	join := func(a, b []Leader, most int) []Leader { return best(append(a, b...), most, Leader.compare) }
	l.Popular = join(l.Popular, other.Popular, mostPopular)
	l.Regular, l.Rated = join(l.Regular, other.Regular, mostLeaders), join(l.Rated, other.Rated, mostLeaders)
	if l.Aspects == nil {
		l.Aspects = make([][]Leader, len(other.Aspects))
	}
	for aspect, theirs := range other.Aspects {
		l.Aspects[aspect] = join(l.Aspects[aspect], theirs, mostLeaders)
	}
}
