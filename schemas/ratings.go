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
	Errors
	Ranking *Ranking `json:"ranking,omitempty"`

	ChannelsLeftOut string   `json:"channels_left_out,omitempty"` // why APRE's channels were not trained
	TokenCurve      Curve    `json:"token_curve"`                 // of the stars that a review's text suggests
	Placeholders    []string `json:"placeholders,omitempty"`
}

// Errors says how well held-out ratings are predicted.
type Errors struct {
	// How many ratings the model learnt from, was stopped by, and was scored on.
	Training   int `json:"training"`
	Validation int `json:"validation"`
	Test       int `json:"test"`

	Mean     Score   `json:"mean"`
	Biases   Score   `json:"biases"`
	APRE     Score   `json:"apre"`
	Variants []Score `json:"variants,omitempty"` // from `eval ratings`

	Trust Trust `json:"trust"`
	Curve Curve `json:"curve"`
}

// Ranking says how well the items that users went on to like are recommended. It was measured when the weights were learnt.
type Ranking struct {
	Users      int                `json:"users"` // who have such an item among the test ratings, and a review among the training ones
	Match      TopTen             `json:"match"`
	Popularity TopTen             `json:"popularity"`
	Neighbours TopTen             `json:"neighbours"`
	Weights    map[string]float32 `json:"weights"` // by signal
}

// TopTen scores users' ten best items, from 0 to 1.
type TopTen struct {
	NDCG   float64 `json:"ndcg"`
	Recall float64 `json:"recall"`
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
