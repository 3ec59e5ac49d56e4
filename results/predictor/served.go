package predictor

import (
	"aspectmill/internal/apre/serve"
	"aspectmill/internal/match"
	"aspectmill/schemas"
)

// Served is the file schemas.ServedKey: all that predict, explain and recommend read.
type Served struct {
	Model   serve.Model
	Match   *match.Model // nil in a run of an older version
	Buckets [2][]Bucket  // by ratings.Side, then by schemas.Partition of an id
}

// Bucket is the profiles of some users or items, in order of id.
type Bucket struct {
	Profiles schemas.Rows[serve.Profile]
	Quotes   schemas.Rows[Quotes] // one for each profile
	// And likewise one of these, by side.
	Users schemas.Rows[match.User] `json:",omitempty"`
	Items schemas.Rows[match.Item] `json:",omitempty"`
}

// Quotes are one profile's.
type Quotes struct{ Quotes []serve.Quote }
