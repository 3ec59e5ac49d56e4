package themes

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/statements"
)

const (
	// readForName is how many of a theme's reviews are read from all over it, and how many more for being short.
	// Short statements need no trimming, and are the ones that several people write alike.
	readForName    = 120
	shortStatement = 45 // bytes
	// triedAsName is how many of their phrases are scored in full.
	triedAsName = 80
	// maxSources is how many of the reviews that wrote a name are noted. More would only make an erasure likelier to touch it.
	maxSources = 3
)

// namer makes themes of groups.
type namer struct {
	usages map[string]usage
	main   string // the language of most statements
}

func newNamer(sample []Statement) *namer { return &namer{countUsage(sample), mainLanguage(sample)} }

// theme names a group. It keeps the id of the theme that the group was before, if any, and its name if that may stay.
// It fails if the group gives no reason, or has no words that several reviews share.
func (n *namer) theme(g group, frame Frame, before Theme) (Theme, bool) {
	theme := Theme{ID: before.ID, Kind: g[0].Kind, Name: before.Name, NameAt: before.NameAt, Centre: g.centre(), Floor: frame.fitFloor(), Sources: before.Sources, PartOf: before.PartOf}
	if len(theme.Sources) > 0 {
		return theme, true
	}
	for _, code := range n.languagesOf(g) {
		read := readMembers(g.in(code), theme.Centre)
		if before.ID == "" && code == "" && read.areVerdicts() {
			return theme, false
		}
		candidates := n.candidates(read)
		best := candidates.byName[before.Name]
		if best == nil {
			best = candidates.best(theme, frame)
		}
		if best != nil {
			theme.Name, theme.NameAt, theme.Sources = best.name, best.at, candidates.sources(best)
			return theme, true
		}
	}
	return theme, false
}

// member is a statement that is read for a name.
type member struct {
	point
	phrases []phrase
	words   []string
}

type members []member

// readMembers parses one statement of each of some reviews, and returns them with the most central first.
func readMembers(g group, centre []float32) (read members) {
	seen := map[string]bool{}
	for _, p := range g {
		if !seen[p.ReviewID] && (len(read) < readForName || len(read) < 2*readForName && len(p.Text) <= shortStatement) {
			seen[p.ReviewID] = true
			m := member{point: p}
			if p.Language != "" {
				m.words = foreignWords(p.Text)
			} else {
				for _, sentence := range text.Analyze(p.Text).Sentences {
					m.phrases, m.words = append(m.phrases, phrases(p.Text, sentence.Tokens)...), append(m.words, contentWords(sentence.Tokens)...)
				}
			}
			read = append(read, m)
		}
	}
	slices.SortStableFunc(read, func(a, b member) int { return cmp.Compare(vek32.Dot(b.at, centre), vek32.Dot(a.at, centre)) })
	return read
}

// areVerdicts reports whether the members, seen together, are verdicts that were each mistaken for more.
func (read members) areVerdicts() bool {
	var verdict, own float32
	for _, m := range read[:min(len(read), 30)] {
		verdict += statements.Shipped().Chance(m.Text, statements.Verdict)
		own += statements.Shipped().Chance(m.Text, m.Kind)
	}
	return verdict > own
}

// candidate is a phrase that may be a name.
type candidate struct {
	name     string
	words    []string // those with content
	rank     int      // of the most central member that has it
	pronouns int      // which mean nothing out of their review
	whole    bool     // someone ended a statement with it
	writers  []uint64
	at       []float32 // where its statement lies, if it is not English
}

// candidates are a theme's public phrases, and the reviews that use each content word.
type candidates struct {
	byName  map[string]*candidate
	users   map[string][]uint64
	reviews int
}

func (n *namer) candidates(read members) candidates {
	all := candidates{map[string]*candidate{}, map[string][]uint64{}, len(read)}
	for _, m := range read {
		for _, word := range m.words {
			all.users[word] = addOnce(all.users[word], ReviewHash(m.ReviewID))
		}
	}
	for rank, m := range read {
		if m.Language != "" {
			n.addForeign(all, m, rank)
		}
		for _, p := range m.phrases {
			name := p.String()
			if words := contentWords(p.tokens); all.byName[name] == nil && all.areShared(words) && n.isPublic(p) {
				all.byName[name] = &candidate{name: name, words: words, rank: rank, pronouns: p.pronouns()}
			}
			if c := all.byName[name]; c != nil {
				c.whole = c.whole || p.whole
				c.writers = addOnce(c.writers, ReviewHash(m.ReviewID))
			}
		}
	}
	return all
}

// areShared reports whether several reviews use the words. A theme of a few reviews has little to choose from, so one will do there.
func (all candidates) areShared(words []string) bool {
	const few = 10
	shared := 0
	for _, word := range words {
		if len(all.users[word]) > 1 {
			shared++
		}
	}
	return shared > 0 && (shared == len(words) || all.reviews < few)
}

// support is how widely the members say what a candidate says, in its own words or with the same content words.
func (all candidates) support(c *candidate) float32 {
	var coverage float64
	for _, word := range c.words {
		others := float64(len(all.users[word]) - 1) // than its writer
		coverage += math.Sqrt(others/float64(all.reviews)) / float64(len(c.words))
	}
	support := 0.3*coverage + 0.06*math.Log(float64(len(c.writers))) - 0.03*float64(c.pronouns)
	if c.whole {
		support += 0.06
	}
	return float32(support)
}

// best returns the candidate that is nearest the theme's centre, widely said, short, and of the theme's kind by itself.
func (all candidates) best(theme Theme, frame Frame) (best *candidate) {
	promise := func(c *candidate) float32 { return all.support(c) - 0.1*float32(c.rank)/float32(all.reviews) }
	tried := slices.SortedFunc(maps.Values(all.byName), func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(promise(b), promise(a)), cmp.Compare(a.name, b.name))
	})
	model, bestScore := statements.Shipped(), float32(0)
	for _, c := range tried[:min(len(tried), triedAsName)] {
		if c.at != nil {
			if score := all.foreignScore(c, theme); score > bestScore {
				best, bestScore = c, score
			}
			continue
		}
		fit, length := vek32.Dot(frame.embed(c.name), theme.Centre), len(strings.Fields(c.name))
		chance := model.Chance(c.name, theme.Kind)
		score := fit + all.support(c) + 0.35*chance - 0.02*float32(max(length-4, 4-length))
		if fit >= frame.linkFloor() && chance >= 0.15 && score > bestScore {
			best, bestScore = c, score
		}
	}
	return best
}

// sources returns some of the reviews that wrote a name. If only one did, it adds another that uses each word.
func (all candidates) sources(c *candidate) []uint64 {
	sources := slices.Clone(c.writers[:min(len(c.writers), maxSources)])
	if len(sources) == 1 {
		for _, word := range c.words {
			if i := slices.IndexFunc(all.users[word], func(user uint64) bool { return user != sources[0] }); i >= 0 {
				sources = addOnce(sources, all.users[word][i])
			}
		}
	}
	return sources
}

func addOnce(hashes []uint64, hash uint64) []uint64 {
	if slices.Contains(hashes, hash) {
		return hashes
	}
	return append(hashes, hash)
}
