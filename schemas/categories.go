package schemas

import (
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/suaex"
)

// The tables of the categories step. docs/categories.md gives their keys and meanings.
const (
	Categories        Table[SentenceCategory] = "categories"
	CategoryTerms     Table[CategoryTerm]     = "category_terms"
	CategoryTotals    Table[CategoryTotal]    = "category_totals"
	ItemCategories    Table[ItemCategory]     = "item_categories"
	CategoryAttention Table[WordAttention]    = "category_attention"
)

// The step's files in a run's folder.
const (
	CategoriesKey = "categories.txt"
	VectorsKey    = "vectors.bin"
)

// SentenceCategory is what a sentence is about. Offsets count code points of the field that it names.
type SentenceCategory struct {
	ReviewID  string   `json:"review_id"`
	Field     string   `json:"field"`
	Sentence  int32    `json:"sentence"`
	Start     int32    `json:"start"`
	End       int32    `json:"end"`
	Category  string   `json:"category" null:"zero"`
	Score     float32  `json:"score"`
	Term      string   `json:"term" null:"zero"`
	Attention *float32 `json:"attention"`
	InSample  bool     `json:"in_sample"` // the default method learnt from its review
}

// CategoryTerm is an aspect term of a category.
type CategoryTerm struct {
	Category   string  `json:"category"`
	Term       string  `json:"term"`
	Count      int64   `json:"count"`
	Similarity float32 `json:"similarity"`
}

// CategoryTotal is a category over the whole corpus.
type CategoryTotal struct {
	Category       string   `json:"category"`
	ReferenceWords []string `json:"reference_words"`
	Sentences      int64    `json:"sentences"`
	Sentiment
}

// ItemCategory is what reviewers say of an item on one topic.
type ItemCategory struct {
	ItemID   string `json:"item_id"`
	Category string `json:"category"`
	Sentiment
	ExampleReviewID string `json:"example_review_id"`
}

// WordAttention is a word's values for one category: the SUAEx paper's Output 1.
type WordAttention struct {
	ReviewID   string  `json:"review_id"`
	Field      string  `json:"field"`
	Sentence   int32   `json:"sentence"`
	Start      int32   `json:"start"`
	End        int32   `json:"end"`
	Word       string  `json:"word"`
	Category   string  `json:"category"`
	Similarity float32 `json:"similarity"`
	Attention  float32 `json:"attention"`
}

// Survey is a sample of the corpus, for choosing and learning categories.
type Survey struct {
	Vocabulary suaex.Vocabulary
	Examples   []suaex.Example
	Reviews    []uint64 // the hashes of the examples' reviews, ascending
}

// CategoryModel is what workers sort sentences with.
type CategoryModel struct {
	Table  suaex.Table
	Sample []uint64 // the hashes of the reviews that it learnt from, ascending
}

// SortedShard is a shard with its categories.
type SortedShard struct {
	Shard
	Sorted Rows[Sorted] `json:"sorted,omitempty"` // empty if the run has no categories step
}

// Sorted is the categories of one review.
type Sorted struct {
	Sentences [Fields][]SortedSentence
	PairCategories
}

// PairCategories is the category of each of a review's Findings, empty for none.
type PairCategories struct {
	OfCandidate [Fields][]string
}

// SortedSentence is a sentence and its label.
type SortedSentence struct {
	text.Span
	Category string
	Score    float32
	Term     suaex.Term
}

// CategoryCounts is the sums behind the tables of the whole corpus. The zero value is empty.
type CategoryCounts struct {
	Sentences map[string]int64
	Terms     map[string]map[string]TermCount // by category, then term
	Pairs     Totals                          // with categories for aspects
}

// TermCount is how often a term decides a sentence, and the greatest similarity among its words that did.
type TermCount struct {
	Count      int64
	Similarity float32
}

// Add counts a sentence.
func (c *CategoryCounts) Add(sentence SortedSentence) {
	if sentence.Category == "" {
		return
	}
	c.addSentences(sentence.Category, 1)
	if term := sentence.Term; term.Noun {
		c.addTerm(sentence.Category, term.Name, TermCount{1, term.Similarity})
	}
}

// Merge adds other counts.
func (c *CategoryCounts) Merge(other CategoryCounts) {
	for category, sentences := range other.Sentences {
		c.addSentences(category, sentences)
		for term, count := range other.Terms[category] {
			c.addTerm(category, term, count)
		}
	}
	c.Pairs.Merge(other.Pairs)
}

func (c *CategoryCounts) addSentences(category string, n int64) {
	if c.Sentences == nil {
		c.Sentences, c.Terms = map[string]int64{}, map[string]map[string]TermCount{}
	}
	if c.Sentences[category] += n; c.Terms[category] == nil {
		c.Terms[category] = map[string]TermCount{}
	}
}

func (c *CategoryCounts) addTerm(category, term string, more TermCount) {
	count := c.Terms[category][term]
	c.Terms[category][term] = TermCount{count.Count + more.Count, max(count.Similarity, more.Similarity)}
}
