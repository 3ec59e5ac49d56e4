package schemas

// The tables of change over time.
const (
	Changes Table[Change] = "changes"
	Trends  Table[Trend]  = "trends"
	Renames Table[Rename] = "renames"
)

// Change is a shift in opinion on an aspect of an item.
type Change struct {
	ItemID string `json:"item_id" null:"zero"`
	Aspect string `json:"aspect"`
	Shift
}

// Shift is the columns that changes and theme_changes share. The counts are of reviews.
type Shift struct {
	Period   string `json:"period" null:"zero"` // its first and last day, as 2024-06-01/2024-06-30
	Polarity string `json:"polarity"`           // of the opinions that rose or fell

	ReviewsBefore  int64 `json:"reviews_before"`
	PositiveBefore int64 `json:"positive_before"`
	NegativeBefore int64 `json:"negative_before"`
	ReviewsAfter   int64 `json:"reviews_after"`
	PositiveAfter  int64 `json:"positive_after"`
	NegativeAfter  int64 `json:"negative_after"`

	PValue          float64 `json:"p_value"`
	ExampleReviewID string  `json:"example_review_id"`
}

// Trend is the opinions on an aspect in one month.
type Trend struct {
	Aspect   string `json:"aspect"`
	Month    string `json:"month"`   // as 2024-06
	Reviews  int64  `json:"reviews"` // in the month, whatever they mention
	Mentions int64  `json:"mentions"`
	Positive int64  `json:"positive"`
	Negative int64  `json:"negative"`
	Neutral  int64  `json:"neutral"`
}

// Rename is a word whose pairs the run before filed under another aspect.
type Rename struct {
	Variant string `json:"variant"`
	Before  string `json:"before"`
	After   string `json:"after"`
}
