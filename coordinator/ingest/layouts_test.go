package ingest

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
	"aspectmill/schemas"
)

// cellsFile has a review for each cell of one column. The ids are the file's name and 0, 1, 2…
func cellsFile(name, column, cells string) File {
	lines := []string{"review_id,text," + column}
	for i, cell := range strings.Fields(cells) {
		lines = append(lines, fmt.Sprintf("%s%d,Review %[2]d of %[1]s,%[3]s", name, i, cell))
	}
	return csvFile(name, lines...)
}

// stored returns the live review with an id.
func (n *nights) stored(id string) schemas.ShardRow {
	for _, shard := range n.last.Catalog.Shards {
		rows, err := store.LoadRows(n.t.Context(), n.store, shard.Reviews)
		require.NoError(n.t, err)
		for i, row := range rows {
			if row.ReviewID == id && !shard.Dead.Has(i) {
				return row
			}
		}
	}
	require.FailNow(n.t, "no such review", id)
	return schemas.ShardRow{}
}

func (n *nights) stars(ids ...string) (stars []float64) {
	for _, id := range ids {
		require.NotNil(n.t, n.stored(id).Rating, id)
		stars = append(stars, *n.stored(id).Rating)
	}
	return stars
}

func (n *nights) day(id string) string { return n.stored(id).Time.Format("2 Jan") }

// refused checks that files are the user's to mend, and that the message says how.
func (n *nights) refused(remedy string, files ...File) {
	n.t.Helper()
	err := n.try(files...)
	require.ErrorAs(n.t, err, new(schemas.InputError))
	require.ErrorContains(n.t, err, remedy)
}

func inLargeShards(t *testing.T) *nights {
	n := newNights(t)
	n.options = DefaultOptions()
	return n
}

var tenPoints = strings.Repeat("1 3 5 7 8 10 ", 10)

func TestFilesOfOneLayoutShareAScale(t *testing.T) {
	large, small, slip := cellsFile("a", "rating", tenPoints), cellsFile("b", "rating", "5 2"), cellsFile("c", "rating", "4 3 9")
	for _, files := range [][]File{{large, small, slip}, {small, slip, large}} {
		n := inLargeShards(t)
		n.take(files...)
		assert.Equal(t, []float64{5, 2.5, 4.5}, n.stars("a5", "b0", "c2"))
	}

	n := inLargeShards(t)
	n.take(small)
	assert.Equal(t, []float64{5}, n.stars("b0"))
	n.take(small, large)
	assert.Equal(t, []float64{2.5}, n.stars("b0"), "an unchanged file follows its layout")

	n.options.Append = true
	n.take(slip)
	n.take(cellsFile("d", "rating,brand", "5,Tamber"))
	n.take(cellsFile("e", "stars", "5"))
	assert.Equal(t, []float64{4.5, 2.5, 5}, n.stars("c2", "d0", "e0"), "a column more is the same layout; another name is not")
}

func TestAStatedScaleIsRemembered(t *testing.T) {
	n := inLargeShards(t)
	n.options.Reader.RatingScale = 7
	n.take(cellsFile("a", "rating", "7 6 1"))
	n.options.Reader.RatingScale, n.options.Append = 0, true
	n.take(cellsFile("b", "rating", "3.5"))
	assert.Equal(t, []float64{5, 2.5}, n.stars("a0", "b0"))
}

func TestAnUnclearScaleIsAskedFor(t *testing.T) {
	n, fiveStars := inLargeShards(t), strings.Repeat("1 4 5 ", 10)
	n.refused("--rating-scale 1", cellsFile("a", "rating", "0 1 1 1 0 1"))
	n.refused("--rating-scale", cellsFile("a", "rating", "7 6 7 5 1 4"))
	n.refused("--rating-scale", cellsFile("a", "rating", tenPoints), cellsFile("b", "rating", fiveStars))

	n.take(cellsFile("a", "rating", "5 2"))
	n.options.Append = true
	n.refused("without --append", cellsFile("b", "rating", tenPoints))
	n.options.Reader.RatingScale = 5
	n.refused("are above 5", cellsFile("b", "rating", tenPoints))
}

func TestRowOrderNeverChangesARating(t *testing.T) {
	n, sorted := inLargeShards(t), cellsFile("a", "rating", strings.Repeat("4 ", 20_000)+strings.Repeat("10 ", 6_000))
	piped := sorted
	piped.Stamp = ""
	n.refused("--rating-scale", piped)
	require.NoError(t, n.try(sorted))
	assert.Equal(t, []float64{2}, n.stars("a0"))
}

func TestFilesOfOneLayoutShareADateOrder(t *testing.T) {
	const typo = "02/13/2024"
	early, late := strings.Repeat("01/02/2024 03/02/2024 ", 20), strings.Repeat("13/02/2024 28/02/2024 ", 10)
	n := inLargeShards(t)
	n.refused("--date-order", cellsFile("a", "date", "01/02/2024"))
	n.refused("--date-order", cellsFile("a", "date", early+typo))

	n.take(cellsFile("a", "date", early+typo), cellsFile("b", "date", late))
	assert.Equal(t, "1 Feb", n.day("a0"))
	assert.Zero(t, n.stored("a40").Time)

	n.options.Append = true
	n.take(cellsFile("c", "date", "04/03/2024 "+typo))
	assert.Equal(t, "4 Mar", n.day("c0"))

	n.take(cellsFile("us", "date", "04/03/2024 "+strings.Repeat(typo+" ", 10)))
	assert.Equal(t, "3 Apr", n.day("us0"), "a file that plainly has the other order")
	n.refused("--date-order", cellsFile("d", "date", "04/03/2024"))
}

func TestAnUnreadableCellNeverCostsTheReview(t *testing.T) {
	n := inLargeShards(t)
	n.take(cellsFile("a", "rating,date", strings.Repeat("4,2025-02-28 ", 12)))
	odd := cellsFile("a", "rating,date", "4,2025-02-30 "+strings.Repeat("unrated,2025-02-28 ", 5)+strings.Repeat("4,2025-02-28 ", 6))
	for range 2 { // read, then recalled
		assert.Len(t, n.take(odd), 12)
		assert.Equal(t, []int{5, 1}, []int{n.last.Counts.UnreadableRatings, n.last.Counts.UnreadableDates})
	}
	assert.Zero(t, n.stored("a0").Time)
	assert.Equal(t, []float64{4}, n.stars("a0"))
	assert.Nil(t, n.stored("a1").Rating)
	assert.Equal(t, "28 Feb", n.day("a1"))

	n.refused("--column time=", cellsFile("a", "rating,date", strings.Repeat("4,yesterday ", 12)))
}

func rawFile(content string) File {
	return File{Name: "a", Stamp: content, Open: func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(content)), nil
	}}
}

func TestAFileCutInMidRowStopsTheNight(t *testing.T) {
	for header, row := range map[string]string{
		"review_id,rating,text\n": "r%[1]d,4,The strap of no. %[1]d is soft\n",
		"rating,text\n":           "4,\"Soft, no. %d\"\n",
		"text,item,date\n":        "Soft no. %d,strap,2024-03-25\n",
		"":                        `{"id": %d, "text": "Café"}` + "\n",
	} {
		whole := header
		for i := range 200 {
			whole += fmt.Sprintf(row, i)
		}
		n := inLargeShards(t)
		n.take(rawFile(whole))
		start := strings.Index(whole, fmt.Sprintf(row, 197))
		for cut := start + 1; cut < start+len(fmt.Sprintf(row, 197))-1; cut++ {
			require.ErrorAs(t, n.try(rawFile(whole[:cut])), new(CutError), whole[start:cut])
		}

		assert.Len(t, n.take(rawFile(strings.TrimSpace(whole))), 200, "no line end is no cut")
		assert.Len(t, n.take(rawFile(whole[:start]+strings.TrimSpace(fmt.Sprintf(row, 7000)))), 198, "even if reviews come and go")
		n.options.AcceptLoss = true
		require.NoError(t, n.try(rawFile(whole[:start+5])))
	}
}

func (n *nights) find(inputs ...string) []File {
	files, err := Find(n.t.Context(), inputs, nil, slog.New(slog.DiscardHandler))
	require.NoError(n.t, err)
	return files
}

func TestAFileRewrittenWithItsSizeAndTimeIsReadAgain(t *testing.T) {
	n, path := inLargeShards(t), filepath.Join(t.TempDir(), "a.csv")
	write := func(text string) []File {
		require.NoError(t, os.WriteFile(path, []byte("review_id,text\na,"+text+"\n"), 0o600))
		for { // until the clock of the file system has moved on
			require.NoError(t, os.Chtimes(path, time.Unix(1e9, 0), time.Unix(1e9, 0)))
			files := n.find(path)
			if !slices.ContainsFunc(n.last.Catalog.Sources, func(s schemas.Source) bool { return s.Reading.Touched == files[0].touched }) {
				return files
			}
		}
	}
	n.take(write("terrible")...)
	assert.Equal(t, map[string]string{"a": "terrific"}, n.take(write("terrific")...))

	n.options.Append = true
	n.take(append(n.find(path), csvFile("edit", "review_id,date,text", "a,2024-01-01,edited"))...)
	assert.Equal(t, map[string]string{"a": "edited"}, n.take(write("terrific")...), "the same bytes are not news")
}

func TestAnOutageOfTheInputIsNotTheUsersFault(t *testing.T) {
	for name, down := range map[string]func(*http.Request) bool{
		"listing": func(r *http.Request) bool { return r.URL.Query().Has("prefix") },
		"opening": func(r *http.Request) bool { return r.Method == http.MethodHead },
		"reading": func(r *http.Request) bool { return r.Header.Get("Range") != "" },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, giveUp := context.WithCancelCause(t.Context())
			defer giveUp(nil)
			var tries atomic.Int32
			root := storetest.S3Behind(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
				if !down(r) {
					s3.ServeHTTP(w, r)
					return
				}
				if w.WriteHeader(http.StatusServiceUnavailable); tries.Add(1) == 2 {
					giveUp(io.ErrNoProgress) // in place of minutes
				}
			})
			bucket, err := store.Open(root)
			require.NoError(t, err)
			require.NoError(t, bucket.Put(ctx, "in/a.csv", []byte("text\nok\n")))

			n, log := inLargeShards(t), slog.New(slog.DiscardHandler)
			files, err := Find(ctx, []string{root + "/in"}, nil, log)
			if err == nil {
				_, err = Run(ctx, n.store, log, schemas.Catalog{}, files, n.options)
			}
			require.ErrorIs(t, err, store.ErrUnavailable)
			require.NotErrorAs(t, err, new(schemas.InputError))
		})
	}
}

func TestARoundedIDNeverCostsTheReview(t *testing.T) {
	n := inLargeShards(t)
	texts := n.take(csvFile("a", "review_id,user_id,text", "1.2345E+71,ann,One", "1.2345E+71,bob,Two", "c,4.5E+12,Three"))
	assert.ElementsMatch(t, []string{"One", "Two", "Three"}, slices.Collect(maps.Values(texts)))
	assert.Empty(t, n.stored("c").UserID)
	assert.Equal(t, 3, n.last.Counts.UnreadableIDs)

	n.refused("export their column as text", csvFile("a", append([]string{"review_id,text"}, slices.Repeat([]string{"1.23457E+18,Fine"}, 4)...)...))
}

func TestAnUnreadableDateNeverCostsAnEdit(t *testing.T) {
	n := careful(t)
	first := csvFile("a", "review_id,date,text", "x,2025-02-28,One")
	n.take(first)
	edited := map[string]string{"x": "Edited"}
	require.Equal(t, edited, n.add(csvFile("b", "review_id,date,text", "x,2025-02-30,Edited")))
	require.Equal(t, edited, n.add(first), "the old file undoes nothing")
	n.add(csvFile("c", "review_id,date,text", "x,2025-03-01,Edited"))
	assert.Equal(t, "1 Mar", n.day("x"))
}
