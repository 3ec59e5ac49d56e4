package themes

import (
	"slices"
	"strings"
	"unicode"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/statements"
)

// WordsWeight is the most that exact words add to a statement's score. So one whose Meaning is more than this below
// the last score that is wanted can be passed over unread.
const WordsWeight = 0.4

// Query is a search, by meaning and by exact words. It is safe for concurrent use.
type Query struct {
	Vector statements.Vector
	Words  []string // in lower case, without those that any text has

	phrase string
	trust  float32 // in Vector
}

var stopWords = text.Set(`a an the i it its this that they we you my our me is are was were be been am has have had do does did
	to of in on at for with and or but so as s t`)

// NewQuery embeds a query. It takes a few milliseconds from a cold start.
func NewQuery(query string) *Query {
	all := splitWords(query)
	words := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return stopWords[word] })
	if len(words) == 0 {
		words = all
	}
	return &Query{statements.Shipped().Embed(query), slices.Compact(slices.Sorted(slices.Values(words))), joinWords(all), 1}
}

// Translate gives a query in another language its vector. The multilingual model puts a lone word that it does not know,
// such as a brand, near every short statement, so for one word the statements that have it come first.
func (q *Query) Translate(query string, vector statements.Vector) {
	if q.Vector = vector; wordCount(query) <= 2 && len(strings.Fields(query)) == 1 {
		q.trust = 0.5
	}
}

// Meaning is the part of Score that needs no text: a cosine, or a share of one.
func (q *Query) Meaning(v *statements.Vector) float32 { return q.trust * q.Vector.Similarity(v) }

// Score ranks a statement. A statement with few of the query's words gains little, and one with the query as written gains most.
func (q *Query) Score(v *statements.Vector, statement string) float32 {
	words, found := splitWords(statement), 0
	for _, word := range q.Words {
		if slices.Contains(words, word) {
			found++
		}
	}
	return q.score(v, found, found > 0 && strings.Contains(joinWords(words), q.phrase))
}

// score takes how many of the query's words a statement has, and whether it has the query as written.
func (q *Query) score(v *statements.Vector, found int, asWritten bool) float32 {
	share := float32(found) / float32(max(len(q.Words), 1))
	exact := 0.75 * share * share
	if asWritten {
		exact = 1
	}
	return q.Meaning(v) + WordsWeight*exact
}

// splitWords takes each letter of a script without spaces for a word.
func splitWords(s string) []string {
	if strings.ContainsFunc(s, text.Unspaced) {
		var spaced strings.Builder
		for _, r := range s {
			if text.Unspaced(r) {
				spaced.WriteString(" " + string(r) + " ")
			} else {
				spaced.WriteRune(r)
			}
		}
		s = spaced.String()
	}
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// joinWords puts a space at each end too, so that only whole words match.
func joinWords(words []string) string { return " " + strings.Join(words, " ") + " " }
