package report

import (
	"cmp"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// Languages names the languages of some counts by ISO 639-1 code, the commonest first. English alone is no news.
func Languages(reviews map[string]int) (counts []Count) {
	if len(reviews) == 1 && reviews["en"] > 0 {
		return nil
	}
	for code, n := range reviews {
		counts = append(counts, Count{Name: display.English.Languages().Name(language.Make(code)), Count: n})
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return counts
}
