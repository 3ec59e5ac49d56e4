package reviews

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The two scales that are told apart without --rating-scale.
const (
	stars  = 5.0
	points = 10.0
)

// ratingReader reads ratings and scales them to five stars.
//
// The scale is a property of the whole file. It is assumed from the head, so that rows can stream,
// and confirmed at the end: the order of rows can make a run ask for the scale, but never change a rating.
type ratingReader struct {
	scale float64
	given bool
	seen  ratingTally
}

// ratingTally counts the ratings that do not state their own scale.
type ratingTally struct{ all, sixToTen int }

func (t *ratingTally) add(rating float64) {
	t.all++
	if rating > stars && rating <= points {
		t.sixToTen++
	}
}

// scale is ten if ratings above five are too many to be slips.
func (t ratingTally) scale() float64 {
	if t.sixToTen > 1 && t.sixToTen*5 > t.all {
		return points
	}
	return stars
}

func newRatingReader(given float64, head []string) ratingReader {
	var tally ratingTally
	for _, cell := range head {
		if rating, outOf, ok := parseRating(value(cell)); ok && outOf == 0 {
			tally.add(rating)
		}
	}
	return ratingReader{scale: cmp.Or(given, tally.scale()), given: given > 0}
}

func (r *ratingReader) read(cell string) (rating float64, present bool, err error) {
	if cell == "" {
		return 0, false, nil
	}
	rating, outOf, ok := parseRating(cell)
	if !ok {
		return 0, false, fmt.Errorf("the rating %q is not a number: mend it, or choose another column with --column rating=NAME", clip(cell, 40))
	}
	if outOf == 0 {
		r.seen.add(rating)
		outOf = r.scale
	}
	switch {
	case rating == -1, rating == 0 && outOf == stars: // how sites write "not rated"
		return 0, false, nil
	case rating < 0 || rating > outOf:
		return 0, false, fmt.Errorf("the rating %g is not on a scale up to %g: give the best possible rating with --rating-scale", rating, outOf)
	case outOf == stars:
		return rating, true, nil
	}
	return rating * stars / outOf, true, nil
}

// confirm checks, after the last row, that the whole file has the scale that its head had.
func (r *ratingReader) confirm() error {
	if r.given || r.seen.all == 0 || r.seen.scale() == r.scale {
		return nil
	}
	return fmt.Errorf("%d of %d ratings are above 5, so the scale is unclear: pass --rating-scale 5 or --rating-scale 10", r.seen.sixToTen, r.seen.all)
}

var (
	ratingPhrase = regexp.MustCompile(`^(?:rated |rating:? )?(\d+(?:\.\d+)?)[ -]*(stars?|★|⭐)?(?: *(?:/|out of|of|von|sur|de|su) *(\d+(?:\.\d+)?))?(?: *\pL+)?\.?$`)
	ratingWords  = strings.NewReplacer(",", ".", "\ufe0f", "", "one", "1", "two", "2", "three", "3", "four", "4", "five", "5")
)

// parseRating reads "4", "4,5", "8/10", "4.0 out of 5 stars", "Four stars" or "★★★★☆".
// outOf is 0 unless the cell states its scale.
func parseRating(cell string) (rating, outOf float64, ok bool) {
	if rating, err := strconv.ParseFloat(cell, 64); err == nil {
		return rating, 0, !math.IsNaN(rating) && !math.IsInf(rating, 0)
	}
	cell = ratingWords.Replace(strings.ToLower(norm.NFKC.String(cell)))
	if cell != "" && strings.Trim(cell, "★⭐☆ ") == "" {
		return float64(strings.Count(cell, "★") + strings.Count(cell, "⭐")), 0, true
	}
	match := ratingPhrase.FindStringSubmatch(cell)
	if match == nil {
		return 0, 0, false
	}
	rating, err := strconv.ParseFloat(match[1], 64)
	if err == nil && match[3] != "" {
		outOf, err = strconv.ParseFloat(match[3], 64)
	}
	return rating, outOf, err == nil
}
