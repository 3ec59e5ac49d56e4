package suaex

import (
	"context"
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/nlp/text"
)

// subject is one thing that a sentence may be about. A category has a subject for each concern that it takes in, or
// else one of its own. The other concerns are rivals: they draw off the sentences that are on none of the categories.
type subject struct {
	Category // what the user gave, or a rival's name
	concern  Category
	owner    int // the index of the category, or rival
}

const rival = -1

// sentences puts the subject into words: first its name, then its examples.
func (s subject) sentences() (named, like []string) {
	name := s.References()[0]
	return []string{name, "The " + name + " is good.", "The " + name + " is bad."}, slices.Concat(s.Like, s.concern.Like)
}

// seeds returns what the subject is learnt from: its surest examples, and the rest. Beside a concern's examples the
// user's are among the rest, since sentences copied from reviews also say much else.
func (s subject) seeds() (sure, rest []string) {
	named, _ := s.sentences()
	if rest = slices.Concat(named, s.words()[1:]); s.concern.Name == "" {
		return s.Like, rest
	}
	return s.concern.Like, append(rest, s.Like...)
}

// words lists the subject's reference words, with its concern's.
func (s subject) words() []string { return slices.Concat(s.References(), s.concern.Words) }

// subjectsOf returns the categories' subjects and every rival.
func subjectsOf(categories []Category) (own, rivals []subject) {
	named := make([]bool, len(categories)) // its name takes in a concern
	for _, c := range concerns() {
		owners := c.owners(categories)
		for _, k := range owners {
			own, named[k] = append(own, subject{categories[k], c.Category, k}), true
		}
		if len(owners) > 0 {
			continue
		}
		if k := slices.IndexFunc(categories, c.isWordOf); k >= 0 {
			own = append(own, subject{categories[k], c.Category, k})
		} else {
			rivals = append(rivals, subject{Category{Name: c.Name}, c.Category, rival})
		}
	}
	for k, category := range categories {
		if !named[k] {
			own = append(own, subject{Category: category, owner: k})
		}
	}
	return own, rivals
}

// atlas is the subjects, placed in the encoder's space.
type atlas struct {
	subjects []subject
	raw      *space    // the encoder's vector for each of their sentences and words
	origin   []float32 // the mean of review sentences at large. The corpus's own mean would take its main topic away
}

// overlapCosine is how near a rival may come to a category that is no known concern. A nearer one may be part of it.
const overlapCosine = 0.3

func newAtlas(ctx context.Context, embed Embed, categories []Category) (atlas, error) {
	own, rivals := subjectsOf(categories)
	usual := smallTalk()
	for _, c := range concerns() {
		usual = append(usual, c.Like...)
	}
	texts := slices.Clone(usual)
	for _, s := range slices.Concat(own, rivals) {
		named, like := s.sentences()
		texts = slices.Concat(texts, named, like, s.words(), strings.Fields(named[0]))
	}
	raw, err := encoded(ctx, embed, texts)
	if err != nil {
		return atlas{}, err
	}
	a := atlas{raw: raw, origin: raw.rows(usual).mean()}
	for _, s := range own {
		if s.concern.Name == "" {
			centre := a.centre(s)
			rivals = slices.DeleteFunc(rivals, func(r subject) bool { return vek32.Dot(a.centre(r), centre) > overlapCosine })
		}
	}
	a.subjects = slices.Concat(own, rivals)
	return a, nil
}

// examples returns the categories' example sentences. A sample may hold too few of a rare category to learn its words from.
func (a atlas) examples() (examples []Example) {
	var sentences []string
	for _, s := range a.subjects {
		if _, like := s.sentences(); s.owner != rival {
			sentences = append(sentences, like...)
		}
	}
	for _, sentence := range slices.Compact(slices.Sorted(slices.Values(sentences))) {
		example := Example{Text: sentence}
		for _, parsed := range text.Annotate(sentence).Sentences {
			example.Words = append(example.Words, Words(parsed)...)
		}
		examples = append(examples, example)
	}
	return examples
}

// place returns the directions of some of the encoder's vectors from the origin.
func (a atlas) place(vectors matrix) matrix {
	placed := make(matrix, len(vectors))
	for i, v := range vectors {
		placed[i] = unit(vek32.Sub(v, a.origin))
	}
	return placed
}

func (a atlas) rows(texts ...[]string) matrix { return a.place(a.raw.rows(slices.Concat(texts...))) }

func (a atlas) centre(s subject) []float32 {
	named, like := s.sentences()
	return unit(a.rows(named, like, s.Words).mean())
}

// The weights of the seeds in the regression that tells the subjects apart.
const (
	lesserSeed     = 0.6 // beside 1 for a sure one
	ownSeeds       = 10  // of all those of a category's subject
	rivalSeeds     = 6
	smallTalkSeeds = 36
	seedsPenalty   = 6
)

// directions returns what sets each subject apart from the others, and last what sets small talk apart: [subjects + 1, dim].
func (a atlas) directions() (matrix, error) {
	var seeds, targets matrix
	add := func(class int, total float32, sure, rest []string) {
		each := total / (float32(len(sure)) + lesserSeed*float32(len(rest)))
		for i, v := range a.rows(sure, rest) {
			target := make([]float32, len(a.subjects)+1)
			if target[class] = sqrt(each); i >= len(sure) {
				target[class] = sqrt(each * lesserSeed)
			}
			seeds, targets = append(seeds, vek32.MulNumber(v, target[class])), append(targets, target)
		}
	}
	for i, s := range a.subjects {
		sure, rest := s.seeds()
		total := float32(ownSeeds)
		if s.owner == rival {
			total = rivalSeeds
		}
		add(i, total, sure, rest)
	}
	add(len(a.subjects), smallTalkSeeds, smallTalk(), nil)
	directions, err := regress(seeds, seedsPenalty, targets)
	for _, direction := range directions {
		unit(direction)
	}
	return directions, err
}
