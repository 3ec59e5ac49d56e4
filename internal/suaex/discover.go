package suaex

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/nlp/wordnet"
)

// Aspect is something that reviewers give opinions on.
type Aspect struct {
	Name     string
	Mentions int
}

const (
	clusteredAspects = 80    // the most mentioned aspects are clustered
	mostFound        = 8     // categories
	wordsFound       = 6     // reference words of each, its name among them
	linkCosine       = 0.24  // clusters join while their members are this alike on average
	leastShare       = 0.025 // of the mentions, for a cluster to be a category
)

// Discover finds categories with no hint: it clusters the corpus's aspects, or its nouns when there are none, and
// names each large cluster after its most mentioned member. embed may be nil. A corpus with no noun gives none.
func Discover(ctx context.Context, d Domain, aspects []Aspect, embed Embed) ([]Category, error) {
	if aspects = d.topics(aspects); len(aspects) < 2 {
		aspects = d.topics(d.nouns())
	}
	names := make([]string, len(aspects))
	for i, aspect := range aspects {
		names[i] = aspect.Name
	}
	s, err := d.compare(ctx, embed, names)
	if err != nil {
		return nil, err
	}
	clusters, total := make([]cluster, len(aspects)), 0
	for i, aspect := range aspects {
		weight := sqrt(float32(aspect.Mentions))
		clusters[i] = cluster{[]Aspect{aspect}, aspect.Mentions, weight, vek32.MulNumber(s.vector(aspect.Name), weight)}
		total += aspect.Mentions
	}
	clusters = agglomerate(clusters)
	slices.SortStableFunc(clusters, func(a, b cluster) int { return b.mentions - a.mentions })
	var categories []Category
	for _, c := range clusters[:min(mostFound, len(clusters))] {
		if float64(c.mentions) >= leastShare*float64(total) {
			categories = append(categories, c.category())
		}
	}
	return categories, nil
}

func byMentions(a, b Aspect) int {
	return cmp.Or(cmp.Compare(b.Mentions, a.Mentions), cmp.Compare(a.Name, b.Name))
}

func (d Domain) nouns() []Aspect {
	var nouns []Aspect
	for word, usage := range d.Vocabulary {
		if d.Vocabulary.isNoun(word) {
			nouns = append(nouns, Aspect{word, usage.AsNoun})
		}
	}
	return nouns
}

// vagueNouns take opinions in every domain and name no topic.
var vagueNouns = text.Set(`product item thing stuff one unit time day night week month year way lot bit part side point
	experience job choice option idea reason problem issue review star purchase buy stay trip visit vacation place people
	facility amenity everything something anything nothing`)

// topics returns the most mentioned aspects that could name a category.
func (d Domain) topics(aspects []Aspect) []Aspect {
	aspects = slices.DeleteFunc(slices.Clone(aspects), func(aspect Aspect) bool {
		head := aspect.Name[strings.LastIndexByte(aspect.Name, ' ')+1:]
		writable := strings.ContainsFunc(aspect.Name, unicode.IsLetter) && !strings.ContainsAny(aspect.Name, ",=+#") // in the categories file
		private := slices.ContainsFunc(strings.Fields(aspect.Name), func(word string) bool { return !d.Vocabulary.public(word) })
		return !writable || private || vagueNouns[aspect.Name] || namesTheItem(head, d.Vocabulary[head])
	})
	slices.SortFunc(aspects, byMentions)
	return aspects[:min(clusteredAspects, len(aspects))]
}

// namesTheItem reports whether reviewers often say "this NOUN". It takes more to convict an abstract noun,
// because of "at this price".
func namesTheItem(noun string, usage Usage) bool {
	if usage.AfterThis < 2 {
		return false
	}
	percent := 10
	if senses := wordnet.Senses(noun); len(senses) > 0 && senses[0].Category() != "artifact" {
		percent = 18
	}
	return 100*usage.AfterThis >= percent*usage.Count
}

// cluster is a group of aspects. Each weighs the square root of its mentions.
type cluster struct {
	members  []Aspect
	mentions int
	weight   float32
	sum      []float32 // of the members' weighted vectors
}

// agglomerate joins the two most alike clusters until none are alike enough (average linkage).
func agglomerate(clusters []cluster) []cluster {
	for {
		into, from, best := 0, 0, float32(linkCosine)
		for j, b := range clusters {
			for i, a := range clusters[:j] {
				if likeness := vek32.Dot(a.sum, b.sum) / (a.weight * b.weight); likeness > best {
					into, from, best = i, j, likeness
				}
			}
		}
		if into == from {
			return clusters
		}
		a, b := clusters[into], clusters[from]
		clusters[into] = cluster{slices.Concat(a.members, b.members), a.mentions + b.mentions, a.weight + b.weight, vek32.Add(a.sum, b.sum)}
		clusters = slices.Delete(clusters, from, from+1)
	}
}

func (c cluster) category() Category {
	slices.SortFunc(c.members, byMentions)
	category := Category{Name: c.members[0].Name}
	for _, member := range c.members[1:min(wordsFound, len(c.members))] {
		category.Words = append(category.Words, member.Name)
	}
	return category
}
