package suaex

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/nlp/wordnet"
)

// stopWords are function words, as lemmas.
var stopWords = text.Set(`i me my myself we us our ours ourselves you your yours yourself he him his himself she her hers
	herself it its itself they them their theirs themselves what which who whom this that these those be have do a an the
	and but if or because as until while of at by for with about against between into through during before after above
	below to from up down in out on off over under again further then once here there when where why how all any both each
	few more most other some such no nor not only own same so than too very can will would could should just now
	n't 's 're 've 'll 'd 'm`)

// maxWordBytes leaves out addresses and key-mashing.
const maxWordBytes = 40

// isContent reports whether a token counts as a word. A currency sign does: it is how people speak of prices.
func isContent(token text.Token) bool {
	return token.Tag == text.Currency ||
		len(token.Lemma) <= maxWordBytes && !stopWords[token.Lemma] && strings.ContainsFunc(token.Lemma, unicode.IsLetter)
}

// Words returns a sentence as SUAEx sees it: lemmas, without stop words, numbers or marks.
func Words(sentence text.Sentence) []string {
	words := make([]string, 0, len(sentence.Tokens)/2+1)
	for _, token := range sentence.Tokens {
		if isContent(token) {
			words = append(words, token.Lemma)
		}
	}
	return words
}

// UsefulWords returns a test for the words of a vector file, to be called in the file's order. Files list the
// commonest words first, and may go on for millions: of those, only dictionary words are worth holding.
func UsefulWords() func(word string) bool {
	kept := 0
	return func(word string) bool {
		if word != strings.ToLower(word) || len(word) > maxWordBytes {
			return false
		}
		kept++
		return kept <= maxLearnt || wordnet.HasContentWord(word)
	}
}

// Vocabulary counts how a corpus uses its words.
type Vocabulary map[string]Usage

// Usage is the counts of one word.
type Usage struct {
	Count     int
	Reviews   int
	AsNoun    int
	AfterThis int // "this hotel": a word used so names the item, and no topic
}

// VocabularyOf counts the words of one review. It copies them, so as not to hold on to the review.
func VocabularyOf(review []text.Sentence) Vocabulary {
	v := Vocabulary{}
	for _, sentence := range review {
		for _, i := range contentTokens(sentence) {
			token := sentence.Tokens[i]
			usage := v[token.Lemma]
			usage.Count, usage.Reviews = usage.Count+1, 1
			if token.Tag.IsNoun() {
				usage.AsNoun++
			}
			if i > 0 && (sentence.Tokens[i-1].Norm == "this" || sentence.Tokens[i-1].Norm == "these") {
				usage.AfterThis++
			}
			v[strings.Clone(token.Lemma)] = usage
		}
	}
	return v
}

// Merge adds the other counts.
func (v Vocabulary) Merge(other Vocabulary) {
	for word, more := range other {
		usage := v[word]
		v[word] = Usage{usage.Count + more.Count, usage.Reviews + more.Reviews, usage.AsNoun + more.AsNoun, usage.AfterThis + more.AfterThis}
	}
}

// public reports whether a model may hold the word. Models outlive deleted reviews, and a word that is one review's
// own may be a name or an address.
func (v Vocabulary) public(word string) bool {
	return v[word].Reviews > 1 || wordnet.HasContentWord(word)
}

// isNoun reports whether the word is mostly a noun, and so may stand for a category.
func (v Vocabulary) isNoun(word string) bool {
	return 2*v[word].AsNoun > v[word].Count && v.public(word)
}

// commonest returns up to n words, the most frequent first.
func (v Vocabulary) commonest(n int) []string {
	words := slices.SortedFunc(maps.Keys(v), func(a, b string) int {
		return cmp.Or(cmp.Compare(v[b].Count, v[a].Count), cmp.Compare(a, b))
	})
	return words[:min(n, len(words))]
}
