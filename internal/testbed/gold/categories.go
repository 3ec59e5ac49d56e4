package gold

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// ReadCategories reads JSON lines of review_id and category, and returns the category of each id.
func ReadCategories(path string) (map[string]string, error) {
	type row struct {
		ID       id `json:"review_id"`
		Category string
	}
	categories := map[string]string{}
	err := EachLine(path, func(r row) error {
		if r.ID == "" || r.Category == "" || categories[string(r.ID)] != "" {
			return errors.New("each row needs a review_id of its own and a category")
		}
		categories[string(r.ID)] = r.Category
		return nil
	})
	if err == nil && len(categories) == 0 {
		err = fmt.Errorf("%s has no rows", path)
	}
	return categories, err
}

// CategoryScores compares predicted categories with labelled ones. Figures are percentages.
type CategoryScores struct {
	Rows       int             `json:"rows"`
	Unsorted   int             `json:"unsorted"` // rows that got no category
	MacroF1    float64         `json:"macro_f1"`
	WeightedF1 float64         `json:"weighted_f1"`
	Categories []CategoryScore `json:"categories"`
}

// CategoryScore is the figures of one labelled category.
type CategoryScore struct {
	Category  string  `json:"category"`
	Rows      int     `json:"rows"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// ScoreCategories scores every labelled review. One with no prediction counts as missed.
func ScoreCategories(labelled, predicted map[string]string) CategoryScores {
	scores := CategoryScores{Rows: len(labelled)}
	rows, given, right := map[string]int{}, map[string]int{}, map[string]int{}
	for id, category := range labelled {
		rows[category]++
		given[predicted[id]]++
		if predicted[id] == category {
			right[category]++
		}
	}
	scores.Unsorted = given[""]
	for _, category := range slices.Sorted(maps.Keys(rows)) {
		hits := 100 * float64(right[category])
		score := CategoryScore{
			Category: category, Rows: rows[category], Precision: hits / float64(max(1, given[category])),
			Recall: hits / float64(rows[category]), F1: 2 * hits / float64(rows[category]+given[category]),
		}
		scores.Categories = append(scores.Categories, score)
		scores.MacroF1 += score.F1 / float64(len(rows))
		scores.WeightedF1 += score.F1 * float64(score.Rows) / float64(len(labelled))
	}
	return scores
}
