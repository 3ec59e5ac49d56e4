package themes

import (
	"cmp"
	"fmt"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/statements"
)

const (
	// A team's words are not the middle of what reviewers write, so they get a lower floor and a head start on found themes.
	ownFloor     = 0.58
	ownHeadStart = 0.1
	// ownRepeat is the cosine from which an own theme takes over a found one whole.
	ownRepeat = 0.72
)

// Assigner gives statements their themes, under a team's edits. It is safe for concurrent use.
type Assigner struct {
	// Themes are those that Assign can return: the team's own, and then the found ones that are neither hidden nor merged.
	Themes []Listing
	// Ignored has a line for each edit that could not be applied, such as one for an id that no longer exists.
	Ignored []string
	// Used is every theme as an edit, to be written out. Read back, it gives the same assignments.
	Used Edits

	frames map[statements.Kind]Frame
	rules  map[statements.Kind][]*rule
}

// Listing is a theme as the tables show it.
type Listing struct {
	ID, Name string
	Kind     statements.Kind
	Own      bool
}

// rule decides whether a statement belongs to one theme.
type rule struct {
	Edit
	centre       []float32 // of a found theme
	partOf       string
	floor        float32
	like, unlike [][]float32 // the team's examples, an own theme's name, and the mean of those
	notReviews   map[string]bool
	into         *rule // that it is merged into, or nil
}

// Assigner applies edits, which may be nil, to the model. It must not be Outdated, unless it is the zero Model.
func (m Model) Assigner(edits Edits) *Assigner {
	a := &Assigner{frames: m.Frames, rules: map[statements.Kind][]*rule{}}
	var all []*rule
	byID, corrections, ids := map[string]*rule{}, map[string]Edit{}, m.ids()
	add := func(e Edit, found Theme) {
		r := newRule(e, found, m.Frames[e.Kind])
		all, a.rules[e.Kind], byID[e.ThemeID()] = append(all, r), append(a.rules[e.Kind], r), r
	}
	for _, e := range edits {
		switch {
		case e.ID == "":
			add(e, Theme{})
		case ids[e.ID]:
			corrections[e.ID] = e
		default:
			a.Ignored = append(a.Ignored, fmt.Sprintf("no theme has the id %q", e.ID))
		}
	}
	for _, theme := range m.Themes {
		if !ids[theme.PartOf] { // its whole was dropped
			theme.PartOf = ""
		}
		e := corrections[theme.ID]
		if e.Kind != "" && e.Kind != theme.Kind {
			a.Ignored = append(a.Ignored, fmt.Sprintf("theme %q is of kind %s, which cannot be changed", theme.ID, theme.Kind))
		}
		e.ID, e.Kind, e.Name = theme.ID, theme.Kind, cmp.Or(e.Name, theme.Name)
		add(e, theme)
	}
	for _, r := range all {
		if whole := byID[r.partOf]; whole != nil {
			r.into = whole
			continue
		}
		a.Used = append(a.Used, r.Edit)
		a.merge(r, byID[edits.Target(r.Edit)])
		if r.ID != "" && r.into == nil && !r.Hide {
			r.into = a.owner(r)
		}
		if r.into == nil && !r.Hide {
			a.Themes = append(a.Themes, Listing{r.ThemeID(), r.Name, r.Kind, r.ID == ""})
		}
	}
	return a
}

func (a *Assigner) merge(r, into *rule) {
	switch name := cmp.Or(r.ID, r.Name); {
	case r.MergeInto == "":
	case into == nil || into.partOf != "":
		a.Ignored = append(a.Ignored, fmt.Sprintf("%q cannot be merged into %q: there is no such theme", name, r.MergeInto))
	case into.Kind != r.Kind:
		a.Ignored = append(a.Ignored, fmt.Sprintf("%q cannot be merged into %q: one is of kind %s and the other %s", name, r.MergeInto, r.Kind, into.Kind))
	default:
		r.into = into
	}
}

// owner returns the team's own theme that a found one merely repeats, or nil.
func (a *Assigner) owner(found *rule) (owner *rule) {
	best := float32(ownRepeat)
	for _, r := range a.rules[found.Kind] {
		if fit, _ := r.fit(found.centre); r.ID == "" && r.MergeInto == "" && fit >= best && !r.refuses(found.centre, fit, "") {
			owner, best = r, fit
		}
	}
	return owner
}

func newRule(e Edit, found Theme, frame Frame) *rule {
	embed := func(examples []string) (vectors [][]float32) {
		for _, example := range examples {
			vectors = append(vectors, e.place(frame, example))
		}
		return vectors
	}
	r := &rule{Edit: e, centre: found.Centre, partOf: found.PartOf, floor: found.Floor, like: embed(e.Like), unlike: embed(e.Unlike), notReviews: map[string]bool{}}
	if e.ID == "" {
		r.like = append(r.like, embed([]string{e.Name})...)
		mean := make([]float32, statements.Dimensions)
		for _, v := range r.like {
			vek32.Add_Inplace(mean, v)
		}
		r.like = append(r.like, normalise(mean))
	}
	for _, id := range e.NotReviews {
		r.notReviews[id] = true
	}
	return r
}

// Assign returns a statement's theme, and its fit: a cosine, at most 1. The id is empty if it fits none.
// It reads only the statement's kind, vector and review id.
func (a *Assigner) Assign(s Statement) (themeID string, score float32) {
	rules := a.rules[s.Kind]
	if len(rules) == 0 {
		return "", 0
	}
	at := a.frames[s.Kind].place(s.Vector)
	var best *rule
	var bestClaim float32
	for _, r := range rules {
		if fit, claim := r.fit(at); claim > bestClaim && !r.refuses(at, fit, s.ReviewID) {
			best, bestClaim, score = r, claim, fit
		}
	}
	for best != nil && best.into != nil {
		best = best.into
	}
	if best == nil || best.Hide {
		return "", 0
	}
	return best.ThemeID(), min(score, 1)
}

// fit returns how like the theme a statement is, and the theme's claim to it against others, which is 0 under the floor.
func (r *rule) fit(at []float32) (fit, claim float32) {
	if r.centre != nil {
		if fit = vek32.Dot(r.centre, at); fit >= r.floor {
			claim = fit
		}
	}
	if _, like := nearest(r.like, at); like >= ownFloor {
		return max(fit, like), max(claim, like+ownHeadStart)
	}
	return fit, claim
}

// refuses reports whether the team has ruled a statement out, of this theme or of one that it is merged into.
func (r *rule) refuses(at []float32, fit float32, reviewID string) bool {
	for ; r != nil; r = r.into {
		if _, unlike := nearest(r.unlike, at); unlike > fit || r.notReviews[reviewID] {
			return true
		}
	}
	return false
}
