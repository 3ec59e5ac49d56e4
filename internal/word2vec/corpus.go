package word2vec

import (
	"cmp"
	"slices"
	"strings"
)

// Corpus is text to train on, kept as four bytes a word. The zero value is empty and ready to use.
type Corpus struct {
	ids    map[string]int32
	words  []string
	counts []int64
	tokens []int32 // every sentence's word ids, each run closed by endOfSentence
	size   int
}

const endOfSentence = -1

// Add appends a sentence. No context window reaches across sentences.
func (c *Corpus) Add(sentence []string) {
	if c.ids == nil {
		c.ids = map[string]int32{}
	}
	for _, word := range sentence {
		id, seen := c.ids[word]
		if !seen {
			id, word = int32(len(c.words)), strings.Clone(word) // not to hold the text that it is part of
			c.ids[word] = id
			c.words, c.counts = append(c.words, word), append(c.counts, 0)
		}
		c.counts[id]++
		c.tokens = append(c.tokens, id)
	}
	c.tokens = append(c.tokens, endOfSentence)
	c.size += len(sentence)
}

// Size is the number of words added.
func (c *Corpus) Size() int { return c.size }

// vocabulary lists the ids of the words seen at least minCount times, the most frequent first.
func (c *Corpus) vocabulary(minCount int) []int32 {
	var kept []int32
	for id, count := range c.counts {
		if count >= int64(minCount) {
			kept = append(kept, int32(id))
		}
	}
	slices.SortFunc(kept, func(a, b int32) int {
		return cmp.Or(cmp.Compare(c.counts[b], c.counts[a]), cmp.Compare(c.words[a], c.words[b]))
	})
	return kept
}
