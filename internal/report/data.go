// Package report shows a run's results to people: as one HTML page, and as a summary on a terminal.
//
// People forward the page, so Data holds no user ids, and its quotes are masked.
//
// Data is made from the published tables and from three pieces. Each is of bounded size, and can be
// made for parts of the corpus side by side and merged in any order:
//
//  1. an Overview of months and kept values, from which comes the Outline: what there is room for;
//  2. a Comparison of the items;
//  3. the Details: trends and quotes.
package report

import (
	"aspectmill/internal/personal"
)

// Version must rise whenever a piece would come out otherwise. The stages that make them add it to their own.
const Version = 1 + personal.Version

// Data is all that a report shows. A part left empty leaves its section out.
type Data struct {
	Made       string      `json:"made"`    // the day of the run, in words
	NoPairs    bool        `json:"noPairs"` // the run left that step out, so silence on aspects means nothing
	Input      Input       `json:"input"`
	Months     []string    `json:"months"` // "2024-01", with no gaps: the axis of every trend
	Corpus     Scope       `json:"corpus"`
	Facets     []Facet     `json:"facets"`
	Items      []Scope     `json:"items"` // the most reviewed, in that order
	Changes    []Change    `json:"changes"`
	Categories []Category  `json:"categories"`
	Ratings    *Ratings    `json:"ratings"`
	Zipf       []ZipfPoint `json:"zipf"`
	Sources    []Source    `json:"sources"`
	Stages     []Stage     `json:"stages"`
}

// Input says what the run was given.
type Input struct {
	Files      []File   `json:"files"`
	Reviews    int      `json:"reviews"` // in the corpus: more than Taken after --append
	Taken      int      `json:"taken"`
	Rejected   int      `json:"rejected"`
	NotEnglish int      `json:"notEnglish"` // taken, and not mined
	Items      int      `json:"items"`
	Reasons    []Count  `json:"reasons"` // why rows were rejected
	Notes      []string `json:"notes"`   // what was left out, and why
}

// File is an input file.
type File struct {
	Name   string `json:"name"`
	Layout string `json:"layout"` // its format, and the columns taken
}

// Count is how often something occurred.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Facet is a column from --keep, by whose values the report can be narrowed.
type Facet struct {
	Column string  `json:"column"`
	Values []Scope `json:"values"` // the most common
	Others bool    `json:"others"` // whether rarer values were left out
}

// Scope is a set of reviews: the corpus, those with one value of a facet, or those of one item.
type Scope struct {
	ID      string   `json:"id,omitempty"`
	Name    string   `json:"name"`
	Reviews int      `json:"reviews"`
	Rating  float64  `json:"rating,omitempty"`  // the mean; 0 with no ratings
	Monthly []int    `json:"monthly,omitempty"` // reviews in each of Data.Months, up to the last that has any
	Facets  []string `json:"facets,omitempty"`  // an item's value for each of Data.Facets, if it has just one
	Aspects []Aspect `json:"aspects"`           // the most mentioned first

	Categories []ItemCategory `json:"categories,omitempty"` // of an item

	// The names of the aspects that head the scope's lists: for an item, its strengths and weaknesses.
	Praised    []string `json:"praised"`
	Criticised []string `json:"criticised"`
	Costliest  []string `json:"costliest,omitempty"` // by the stars lost in all
}

// Aspect is what a scope's reviews say of one aspect.
type Aspect struct {
	Name      string   `json:"name"`
	Variants  []string `json:"variants,omitempty"`
	Mentions  int      `json:"mentions"`
	Praise    Side     `json:"praise"`
	Complaint Side     `json:"complaint"`
	Impact    *Impact  `json:"impact,omitempty"`
}

// Side is the praise of an aspect, or the complaints about it.
type Side struct {
	Mentions int         `json:"mentions"`
	Reviews  int         `json:"reviews,omitempty"` // that have such a mention
	Monthly  []int       `json:"monthly,omitempty"` // those reviews, in each of Data.Months
	Opinions []Count     `json:"opinions,omitempty"`
	Quotes   []Quote     `json:"quotes,omitempty"` // the best first
	Items    []ItemScore `json:"items,omitempty"`  // the best items, or the worst
}

// ItemScore is how an item does on one aspect.
type ItemScore struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Positive int    `json:"positive"`
	Negative int    `json:"negative"`
}

// Impact is the stars that a complaint costs, other things equal, with its interval.
type Impact struct {
	Stars float64 `json:"stars"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Change is a shift in what reviews say of an aspect.
type Change struct {
	ItemID   string  `json:"itemId"` // empty for the reviews that name none
	ItemName string  `json:"itemName"`
	Aspect   string  `json:"aspect"`
	Period   string  `json:"period"` // in words, as "since 1 Jun 2024"
	Praise   bool    `json:"praise"` // whether it is praise that shifted, or complaints
	Before   float64 `json:"before"` // as a share of reviews
	After    float64 `json:"after"`
	Quotes   []Quote `json:"quotes"`  // from before, if the share fell
	Reviews  []int   `json:"reviews"` // of the item, in each of Data.Months
	Holding  []int   `json:"holding"` // those of them that hold the opinion
}

// Category is a topic, and what is said on it.
type Category struct {
	Name      string  `json:"name"`
	Sentences int     `json:"sentences"`
	Positive  int     `json:"positive"` // mentions
	Negative  int     `json:"negative"`
	Terms     []Count `json:"terms"`
	Examples  []Quote `json:"examples"` // shaded by each word's similarity to it
}

// ItemCategory counts the mentions of an item on one topic.
type ItemCategory struct {
	Name     string `json:"name"`
	Positive int    `json:"positive"`
	Negative int    `json:"negative"`
}

// Ratings says how well ratings are predicted. Errors are mean squared errors on held-out ratings.
type Ratings struct {
	HeldOut int          `json:"heldOut"`
	Model   float64      `json:"model"`
	Biases  float64      `json:"biases"` // of tuned user and item biases
	Mean    float64      `json:"mean"`   // of always guessing the mean
	Gain    float64      `json:"gain"`   // the share of the biases' error that the model removes
	Margin  float64      `json:"margin"` // half the width of its 95% interval
	Curve   []Epoch      `json:"curve"`
	Example *Explanation `json:"example"`
}

// Epoch is a point of the learning curve.
type Epoch struct {
	Train      float64 `json:"train"`
	Validation float64 `json:"validation"`
}

// Explanation is one prediction taken apart. The parts add up to the rating before it is clamped.
type Explanation struct {
	ItemName string         `json:"itemName"`
	Rating   float64        `json:"rating"`
	Base     float64        `json:"base"`
	UserBias float64        `json:"userBias"`
	ItemBias float64        `json:"itemBias"`
	Implicit float64        `json:"implicit"`
	Aspects  []Contribution `json:"aspects"`
}

// Contribution is one aspect's part in a prediction.
type Contribution struct {
	Aspect     string  `json:"aspect"`
	Stars      float64 `json:"stars"`
	UserQuotes []Quote `json:"userQuotes"`
	ItemQuotes []Quote `json:"itemQuotes"`
}

// ZipfPoint is the frequency of the Rank-th most common (aspect, opinion) pair.
type ZipfPoint struct {
	Rank  int `json:"x"`
	Count int `json:"y"`
}

// Source is a region of the Venn diagram: the sentiment terms that just these sources found.
type Source struct {
	PMI      bool     `json:"pmi"`
	Tagger   bool     `json:"tagger"`
	Lexicon  bool     `json:"lexicon"`
	Terms    int      `json:"terms"`
	Examples []string `json:"examples"`
}

// Stage is what one stage of the run cost.
type Stage struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	Tasks   int     `json:"tasks"`
	Reused  int     `json:"reused"` // tasks that an earlier run had done
}
