package schemas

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

	Mean     Score   `json:"mean"`
	Biases   Score   `json:"biases"`
	APRE     Score   `json:"apre"`
	Variants []Score `json:"variants,omitempty"` // from `eval ratings`

	Trust        Trust    `json:"trust"`
	Curve        Curve    `json:"curve"`
	TokenCurve   Curve    `json:"token_curve"` // of the stars that a review's text suggests
	Placeholders []string `json:"placeholders,omitempty"`
}

// Score is a predictor's error, and its gain over tuned biases on the same ratings.
type Score struct {
	Name string  `json:"name"`
	MSE  float64 `json:"mse"`
	Gain float64 `json:"gain"`
	Low  float64 `json:"gain_low"` // the gain's 95% interval
	High float64 `json:"gain_high"`
}

// Trust is the weight that each of APRE's channels earned on validation.
type Trust struct {
	Explicit float32 `json:"explicit"`
	Implicit float32 `json:"implicit"`
}

// Curve is a training's history, in mean squared error.
type Curve struct {
	Untrained float64 `json:"untrained"` // the validation error before the first epoch
	Epochs    []Epoch `json:"epochs"`
	Best      int     `json:"best"` // the epoch whose weights were kept, from 1; 0 if none beat Untrained
}

// Epoch is a point on a learning curve.
type Epoch struct {
	Training   float64 `json:"training"`
	Validation float64 `json:"validation"`
}

// The ratings step's files in a run's folder.
const (
	ModelFolder = "model/"                     // APRE's graphs
	ServedKey   = ModelFolder + "served.arrow" // what predict, explain and recommend read
)
