package schemas

import (
	"slices"
	"time"

	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
)

// Review is a checked and identified input row. An absent value is the zero value.
type Review struct {
	ReviewID string    `json:"review_id"`
	UserID   string    `json:"user_id" null:"zero"`
	ItemID   string    `json:"item_id" null:"zero"`
	Rating   *float64  `json:"rating"`
	Time     time.Time `json:"time" null:"zero"`
	Title    string    `json:"title" null:"zero"`
	Text     string    `json:"text"`
	ItemName string    `json:"item_name" null:"zero"`
}

// ShardRow is a review in a shard.
type ShardRow struct {
	Review
	Kept []string `json:"kept"` // the values of the --keep columns, in their order
}

// The fields of a review that are mined, as indexes into the arrays below.
const (
	TextField = iota
	TitleField
	Fields
)

// FieldNames gives each field's name in the tables.
var FieldNames = [Fields]string{"text", "title"}

// Field returns the review's text or title.
func (r Review) Field(field int) string { return [Fields]string{r.Text, r.Title}[field] }

// Parse is the analysis of one review. A field that is not mined has no sentences.
type Parse struct {
	English   bool
	Sentences [Fields][]text.Sentence
}

// Findings is the candidate pairs of one review.
type Findings struct {
	Candidates [Fields][]aspe.Candidate
}

// Shard is a sealed batch of reviews, with what the costly stages made of it, row for row.
// Its blobs never change: a review that is edited or deleted only joins Dead.
type Shard struct {
	Reviews  Rows[ShardRow] `json:"reviews"`
	Parses   Rows[Parse]    `json:"parses,omitempty"`
	Findings Rows[Findings] `json:"findings,omitempty"` // the rules', or the rules' and the tagger's combined
	Dead     RowSet         `json:"dead,omitempty"`
	Copies   RowSet         `json:"copies,omitempty"` // live rows that corpus totals leave out
}

// RowSet is some of a shard's row numbers, ascending.
type RowSet []int32

// Has reports whether a row is among them.
func (s RowSet) Has(row int) bool {
	_, found := slices.BinarySearch(s, int32(row))
	return found
}
