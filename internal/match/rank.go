package match

import (
	"aspectmill/internal/apre/serve"
)

// Model is what all rankings share.
type Model struct {
	Weights Signals
	Leaders Leaders
	Themes  []ThemeName
}

// Listing is an item as one Ranker knows it.
type Listing struct {
	*serve.Profile
	*Item

	Key        Key
	popularity float32
	stances    []float32     // by aspect
	neighbours [2][]*Listing // those of Together and Alike, once a user has needed them

	turn  int // the last ranking that met it
	place int // among that one's candidates, or -1 if the user has reviewed it
}

// Shelf returns an item's profiles, or nil if there are none.
type Shelf func(Key) (*serve.Profile, *Item)

// Ranker ranks items for one user at a time. It keeps every item that it has met.
type Ranker struct {
	Model
	apre     *serve.Model
	shelf    Shelf
	whole    []bool // by aspect: it is the item itself
	names    map[Theme]ThemeName
	listings map[Key]*Listing

	// Of the last ranking.
	turn       int
	user       *serve.Profile
	taste      *User
	aspects    []weighted
	themes     []weighted
	candidates []Candidate
	order      []weighted
	usual      Signals // the mean of the shortlist
	words      *[mostTerms]float32
}

// NewRanker returns a Ranker of the items on a shelf.
func NewRanker(model Model, apre *serve.Model, shelf Shelf) *Ranker {
	r := &Ranker{Model: model, apre: apre, shelf: shelf, names: map[Theme]ThemeName{}, listings: map[Key]*Listing{}, words: new([mostTerms]float32)}
	for _, name := range apre.Aspects {
		r.whole = append(r.whole, serve.IsWhole(name))
	}
	for _, name := range model.Themes {
		r.names[name.Theme] = name
	}
	return r
}

// Candidate is an item that a user may be offered.
type Candidate struct {
	*Listing
	signals Signals
	score   float32
	votes   float32
	sources [2]source // the user's items that led to it most, by Together and by Alike
}

type source struct {
	item  *Listing
	link  *Link
	liked bool
}

// shortlist is how many candidates get the signals that are costly.
const shortlist = 100

// Rank returns the top items that a user has not reviewed, the best first. They last until the next call.
func (r *Ranker) Rank(user *serve.Profile, taste *User, top int) []*Candidate {
	r.gather(user, taste, top)
	for term, weight := range taste.Words.all() {
		r.words[term] = weight
	}
	r.order, r.usual = r.order[:0], Signals{}
	for i := range r.candidates {
		r.order = append(r.order, weighted{int32(i), r.sketchScore(&r.candidates[i])})
	}
	r.order = some(r.order, max(shortlist, top), weighted.compare)
	for i, w := range r.order {
		c := &r.candidates[w.index]
		r.order[i].weight = r.fullScore(c)
		for s, value := range c.signals {
			r.usual[s] += value / float32(len(r.order))
		}
	}
	for term := range taste.Words.all() {
		r.words[term] = 0
	}
	ranked := make([]*Candidate, min(top, len(r.order)))
	for i, w := range best(r.order, top, weighted.compare) {
		ranked[i] = &r.candidates[w.index]
	}
	return ranked
}

// gather lists the neighbours of the user's items, the leaders on its aspects, and the popular and best rated items.
func (r *Ranker) gather(user *serve.Profile, taste *User, top int) {
	const leadingAspects, popularTaken = 3, 30
	r.turn, r.user, r.taste, r.candidates = r.turn+1, user, taste, r.candidates[:0]
	r.aspects, r.themes = r.cares(user), themeCares(taste)
	for i, key := range taste.Items() {
		if own := r.listing(key); own != nil {
			r.follow(own, i < len(taste.Liked))
		}
	}
	for _, care := range r.aspects[:min(len(r.aspects), leadingAspects)] {
		r.offer(r.Leaders.Aspects[care.index], mostLeaders)
	}
	r.offer(r.Leaders.Rated, mostLeaders)
	r.offer(r.Leaders.Popular, max(popularTaken, top))
}

// follow lets one of the user's items vote for its neighbours.
func (r *Ranker) follow(own *Listing, liked bool) {
	for kind, links := range [2][]Link{own.Together, own.Alike} {
		if own.neighbours[kind] == nil {
			own.neighbours[kind] = make([]*Listing, len(links))
			for i, link := range links {
				own.neighbours[kind][i] = r.listing(link.Key)
			}
		}
		for i, neighbour := range own.neighbours[kind] {
			c, link := r.candidate(neighbour), &links[i]
			if c == nil {
				continue
			}
			if kind == 0 {
				c.votes += link.Strength
			} else {
				c.signals[alike] += link.Strength / float32(r.taste.items())
			}
			if s := &c.sources[kind]; (kind == 1 || link.People >= fewestPeople) && (s.link == nil || link.Strength > s.link.Strength) {
				*s = source{own, link, liked}
			}
		}
	}
}

// offer makes candidates of the first few leaders that the user has not reviewed.
func (r *Ranker) offer(leaders []Leader, most int) {
	for i := 0; i < len(leaders) && most > 0; i++ {
		if r.candidate(r.listing(leaders[i].Key)) != nil {
			most--
		}
	}
}

// candidate returns the item's entry, which lasts until the next call, or nil if it may not be offered.
func (r *Ranker) candidate(item *Listing) *Candidate {
	if item == nil {
		return nil
	}
	if item.turn != r.turn {
		if item.turn, item.place = r.turn, -1; !r.user.HasReviewed(item.ID) {
			item.place, r.candidates = len(r.candidates), append(r.candidates, Candidate{Listing: item})
		}
	}
	if item.place < 0 {
		return nil
	}
	return &r.candidates[item.place]
}

func (r *Ranker) listing(key Key) *Listing {
	if known, ok := r.listings[key]; ok {
		return known
	}
	profile, item := r.shelf(key)
	if profile == nil {
		return nil
	}
	l := &Listing{Profile: profile, Item: item, Key: key, popularity: log1p(float32(profile.Reviews)), stances: make([]float32, len(r.whole))}
	for _, trait := range profile.Aspects {
		l.stances[trait.Aspect] = stance(trait.Tally)
	}
	r.listings[key] = l
	return l
}

// sketchScore fills in the cheap signals, with the item's bias for the rating.
func (r *Ranker) sketchScore(c *Candidate) float32 {
	c.signals[popular], c.signals[rating] = c.popularity, float32(c.Bias.Offset)
	if c.votes > 0 {
		c.signals[together] = log1p(3 * c.votes)
	}
	for _, care := range r.aspects {
		c.signals[aspects] += care.weight * c.stances[care.index]
	}
	return c.signals.dot(&r.Weights)
}

func (r *Ranker) fullScore(c *Candidate) float32 {
	if r.user.Reviews > 0 { // how anonymous reviewers rate, taken together, says nothing of the one who asks
		c.signals[rating] = float32(r.apre.Unclamped(r.user, c.Profile))
	}
	if len(r.taste.Words) > 0 {
		c.signals[audience] = c.Audience.dot(r.words) - c.Usual
	}
	for _, care := range r.themes {
		theme := r.taste.Themes[care.index].Theme
		c.signals[themes] += care.weight * themeStance(theme, c.Themes.reviews(theme), c.Reviews)
	}
	c.score = c.signals.dot(&r.Weights)
	return c.score
}
