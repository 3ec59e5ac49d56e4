package schemas

import (
	"aspectmill/internal/apre"
	"aspectmill/internal/apre/baseline"
	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/impact"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/apre/serve"
)

// Predictions is the table of the ratings step.
const Predictions Table[Prediction] = "predictions"

// Prediction is a held-out rating beside what a model that never saw it predicts.
type Prediction struct {
	ReviewID  string  `json:"review_id"`
	UserID    string  `json:"user_id"`
	ItemID    string  `json:"item_id"`
	Split     string  `json:"split"` // validation or test
	Rating    float64 `json:"rating"`
	Predicted float64 `json:"predicted"`
}

// Ratings is the ratings step's part of the manifest.
type Ratings struct {
	// How many ratings the model learnt from, was stopped by, and was scored on.
	Training   int `json:"training"`
	Validation int `json:"validation"`
	Test       int `json:"test"`

	Mean     baseline.Score   `json:"mean"`
	Biases   baseline.Score   `json:"biases"`
	APRE     baseline.Score   `json:"apre"`
	Variants []baseline.Score `json:"variants,omitempty"` // from `eval ratings`

	Trust        apre.Channels `json:"trust"`
	Curve        apre.Curve    `json:"curve"`
	TokenCurve   apre.Curve    `json:"token_curve"` // of the stars that a review's text suggests
	Placeholders []string      `json:"placeholders,omitempty"`
}

// Distilled is a shard as the ratings step reads it. Its blobs go row for row.
type Distilled struct {
	Ratings Rows[ratings.Rating] // zero where a review lacks stars or an item
	Remarks Rows[apre.Remarks]
	Vectors Rows[apre.Vectors] `json:",omitempty"`
	Dead    RowSet             `json:",omitempty"`
}

// ModelFolder is where a run publishes APRE's graphs, and ServedKey is the Served in it.
const (
	ModelFolder = "model/"
	ServedKey   = ModelFolder + "served.arrow"
)

// Served is all that predict, explain and recommend read.
type Served struct {
	Model   serve.Model
	Buckets [2][]Bucket // by ratings.Side, then by the hash of an id
}

// Bucket is the profiles of some users or items, in order of id.
type Bucket struct {
	Profiles Rows[serve.Profile]
	Quotes   Rows[Quotes] // row for row
}

// Quotes are one profile's.
type Quotes struct{ Quotes []serve.Quote }

// OwnerBias is a user's or an item's bias, on its way to the task that makes its profile.
type OwnerBias struct {
	ID string
	bias.Bias
}

// Effects is what praise and complaints do to a review's stars.
type Effects struct {
	Aspects map[string]impact.Aspect
}
