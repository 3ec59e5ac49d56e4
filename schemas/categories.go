package schemas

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
