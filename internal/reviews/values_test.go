package reviews_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/reviews"
)

// column returns a TSV with a text and one of the cells in each row.
func column(name string, cells ...string) string {
	return "text\t" + name + "\nok\t" + strings.Join(cells, "\nok\t") + "\n"
}

func ratings(t *testing.T, opts reviews.Options, cells ...string) (stars []float64) {
	t.Helper()
	for _, review := range read(t, "a.tsv", column("rating", cells...), opts).taken {
		if review.HasRating {
			stars = append(stars, review.Rating)
		}
	}
	return stars
}

func TestRatingSpellings(t *testing.T) {
	for _, cell := range []string{"4", " 4.0", "4,0", "4.0 out of 5 stars", "4,0 von 5 Sternen", "8/10", "80 / 100", "Four Stars", "FOUR", "4-star", "Rated 4 out of 5", "★★★★☆", "⭐️⭐️⭐️⭐️", "４"} {
		assert.Equal(t, []float64{4}, ratings(t, none, cell), cell)
	}
	absent := read(t, "a.tsv", column("rating", "0", "-1", "", "N/A", "NaN"), none)
	require.Len(t, absent.taken, 5)
	for _, review := range absent.taken {
		assert.False(t, review.HasRating)
	}
	assert.Equal(t, reviews.Cells{Filled: 2}, absent.tally.Ratings)

	odd := read(t, "a.tsv", column("rating", "inf", "-3", "6/5", "unrated", "55"), reviews.Options{RatingScale: 5})
	assert.Equal(t, slices.Repeat([]reviews.Review{{Text: "ok"}}, 5), odd.withoutLines())
	assert.Equal(t, reviews.Cells{Filled: 5, Unreadable: 5, FirstLine: 2}, odd.tally.Ratings)
}

func TestRatingScale(t *testing.T) {
	assert.Equal(t, []float64{1, 5, 4}, ratings(t, none, "2", "10", "8"))
	assert.Equal(t, []float64{2, 5, 4}, ratings(t, none, "2", "5", "4", "7"), "one slip is a null")
	assert.Equal(t, []float64{1, 2}, ratings(t, reviews.Options{RatingScale: 10}, "2", "4"))
	assert.Equal(t, []float64{0, 0, 5}, ratings(t, reviews.Options{RatingScale: 1}, "-1", "0", "1"))
	assert.InDelta(t, 5, read(t, "a.tsv", column("Rating (1-7)", "7"), none).taken[0].Rating, 0)
}

func TestWhatRatingsShowOfTheirScale(t *testing.T) {
	times := strings.Repeat
	for cells, want := range map[string]float64{
		"1 1 1": 5, "0 1 5": 5, "4 5 55": 5, times("1 ", 40) + "0": 5, times("0 ", 90) + "1 4 5": 5, times("1 3 5 ", 100) + "6 7 8 9 99": 5,
		"9 2 7 4": 10, "7.5 10 3.8": 10, times("2 6 7 8 10 ", 50) + "99": 10,
		// Thumbs, sevens, nines, percentages, and two scales in one column, with and without a slip.
		"0 1 1": 0, "-1 1 1 -1": 0, times("0 1 ", 50) + "5": 0, "7 6 7 5 1 4": 0, times("7 6 3 ", 20) + "9": 0, times("3 7 9 ", 60): 0,
		"80 95 20": 0, "-2 -2 0 2": 0, times("4 ", 90) + times("9 ", 10): 0,
	} {
		scale, err := read(t, "a.tsv", column("rating", strings.Fields(cells)...), none).tally.Evidence.Scale()
		assert.InDelta(t, want, scale, 0, cells)
		if want == 0 {
			assert.ErrorContains(t, err, "--rating-scale", cells)
		}
	}
}

func TestDateSpellings(t *testing.T) {
	for want, cells := range map[time.Time][]string{
		day(2024, 9, 23): {
			"2024-09-23", "2024/9/23", "20240923", "23.09.2024", "23/09/2024", "9/23/24", "23-09-2024", "09 23, 2024", "45558",
			"Sept. 23rd, 2024", "23 September 2024", "23-Sep-24", "Monday, September 23, 2024", "Reviewed in Canada on September 23, 2024",
		},
		time.Date(2024, 9, 23, 18, 30, 0, 0, time.UTC): {
			"2024-09-23T18:30:00.000Z", "2024-09-23 18:30", "2024-09-24T00:00:00+05:30", "2024-09-23 20:30:00+02", "2024-09-23 18:30:00 UTC",
			"2024-09-23 14:30:00 -0400", "9/23/2024 6:30pm", "Sep 23, 2024 at 2:30 PM EDT", "Mon, 23 Sep 2024 18:30:00 GMT",
			"Mon Sep 23 18:30:00 +0000 2024", "Mon Sep 23 2024 20:30:00 GMT+0200 (Central European Summer Time)",
			"1727116200", "1727116200.0", "1727116200000", "1727116200000000", "1727116200000000000", "45558.770833333",
		},
		{}: {"", "0", "NaT", "0001-01-01T00:00:00Z", "0000-00-00 00:00:00"},
	} {
		for _, cell := range cells {
			f := read(t, "a.tsv", column("date", cell), none)
			require.Zero(t, f.tally.Dates.Unreadable, cell)
			assert.Equal(t, want, f.taken[0].Time, cell)
		}
	}
	odd := read(t, "a.tsv", column("date", "2 weeks ago", "2024-02-30", "2024-09-23 18:30 IST", "31/31/2024"), none)
	assert.Equal(t, slices.Repeat([]reviews.Review{{Text: "ok", BadTime: true}}, 4), odd.withoutLines())
	assert.Equal(t, 4, odd.tally.Dates.Unreadable)
}

func TestDayOrMonthFirst(t *testing.T) {
	first := func(opts reviews.Options, cells ...string) time.Time {
		return read(t, "a.tsv", column("date", cells...), opts).taken[0].Time
	}
	assert.Equal(t, day(2024, 2, 1), first(none, "01/02/2024", "13/02/2024"))
	assert.Equal(t, day(2024, 1, 2), first(none, "01/02/2024", "02/13/2024"))
	assert.Equal(t, day(2024, 1, 2), first(reviews.Options{DateOrder: "mdy"}, "01/02/2024"))
	assert.Equal(t, day(2024, 4, 3), first(none, "03.04.2024"))
	assert.Equal(t, day(2024, 3, 4), first(none, "03.04.2024", "12.31.2024"))
	for _, review := range read(t, "a.tsv", column("date", "03.04.2024", "03.04.2024", "3.4.24 00:00"), reviews.Options{DateOrder: "mdy"}).taken {
		assert.Equal(t, day(2024, 3, 4), review.Time)
	}
	assert.Zero(t, first(none, "01/02/2024"), "a doubt is not guessed at")
	assert.Zero(t, first(none, "01/02/2024", "13/02/2024", "02/13/2024"))
}
