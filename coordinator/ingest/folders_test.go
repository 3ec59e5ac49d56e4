package ingest

import (
	"log/slog"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
	"aspectmill/schemas"
)

func fill(t *testing.T, root string, files map[string]string) string {
	s, err := store.Open(root)
	require.NoError(t, err)
	for key, content := range files {
		require.NoError(t, s.Put(t.Context(), key, []byte(content)))
	}
	return root
}

func TestStrayFilesInAFolderAreNotReviews(t *testing.T) {
	empty, err := os.ReadFile("testdata/no_rows.parquet") // by pyarrow: one row group of no rows
	require.NoError(t, err)
	root := fill(t, t.TempDir(), map[string]string{
		"a/item_id=P1/part-0.csv": "review_id,text\nr1,Soft strap\n",
		"a/item_id=P1_$folder$":   "",
		"a/item_id=P2/0.parquet":  string(empty),
		"a/products.csv":          "product_id,name,description\nP1,Widget,A superb battery and a wonderful screen.\n",
		"a/delete.txt":            "r10\nr11\n",
		"a/erase users.txt":       "Ann Lee\n",
		"b/renamed.csv":           "rating,date,foo,bar\n4,2024-01-01,The strap is soft,The clip is weak\n",
	})
	n := inLargeShards(t)
	n.refused("no text column", n.find(root+"/a/p*.csv")...)
	n.refused("no text column", n.find(root+"/a", root+"/a/products.csv")...)
	n.refused("--column", n.find(root)...)
	assert.Equal(t, map[string]string{"r1": "Soft strap"}, n.take(n.find(root+"/a")...))
	assert.Equal(t, "P1", n.stored("r1").ItemID)
}

func TestALakeTableIsRefused(t *testing.T) {
	for _, root := range []string{t.TempDir(), storetest.S3(t)} {
		fill(t, root, map[string]string{
			"delta/_delta_log/0.json": "{}", "delta/0.parquet": "x", "delta/day=1/0.parquet": "x",
			"ice/metadata/v1.metadata.json": "{}", "ice/data/day=1/0.parquet": "x",
			"plain/metadata/notes.json": "{}", "plain/data/0.parquet": "x",
		})
		for input, want := range map[string]string{
			"/delta": "a Delta", "/delta/day=1": "a Delta", "/delta/day=*/*.parquet": "a Delta", "/ice": "an Iceberg", "/ice/data": "an Iceberg", "/": " table",
		} {
			_, err := Find(t.Context(), []string{root + input}, nil, slog.New(slog.DiscardHandler))
			require.ErrorAs(t, err, new(schemas.InputError), root+input)
			assert.ErrorContains(t, err, want)
		}
		assert.Len(t, inLargeShards(t).find(root+"/plain/data", root+"/delta/0.parquet", root+"/pl*/*/*.parquet"), 2)
	}
}

func TestAFewAppendedRowsKeepTheirLayoutsColumns(t *testing.T) {
	const header = "review_id,campground_name,blob"
	n := inLargeShards(t)
	n.take(csvFile("a", header, "r1,Alder,The pitch was flat and dry", "r2,Alder,The showers were always cold"))
	n.options.Append = true
	assert.Equal(t, "Fine", n.take(csvFile("b", header, "r3,Birch,Fine"))["r3"])
	assert.Equal(t, "Birch", n.stored("r3").ItemID)
}

func TestTheDateOfAWholeDumpIsNotItsReviews(t *testing.T) {
	root := fill(t, t.TempDir(), map[string]string{
		"dt=2024-03-01/a.csv": "review_id,text\nr1,Soft strap\n",
		"dt=2024-03-02/a.csv": "review_id,text\nr1,Soft strap\nr2,Weak clip\n",
	})
	n := inLargeShards(t)
	n.take(n.find(root + "/dt=2024-03-01")...)
	n.take(n.find(root + "/dt=2024-03-02/a.csv")...)
	assert.Zero(t, n.last.Counts.Changed)
	assert.Zero(t, n.stored("r1").Time)

	for _, inputs := range [][]string{{root}, {root + "/dt=2024-03-01", root + "/dt=2024-03-02"}} {
		n = inLargeShards(t)
		n.take(n.find(inputs...)...)
		assert.Equal(t, "2 Mar", n.day("r2"))
	}
	n = inLargeShards(t)
	n.options.Append = true
	n.take(n.find(root + "/dt=2024-03-02")...)
	assert.Equal(t, "2 Mar", n.day("r2"))
}

func TestALakeTableIsRefusedWhenAShellListsItsFiles(t *testing.T) {
	root := fill(t, t.TempDir(), map[string]string{"_delta_log/0.json": "{}", "a.parquet": "x", "b.parquet": "x"})
	_, err := Find(t.Context(), []string{root + "/a.parquet", root + "/b.parquet"}, nil, slog.New(slog.DiscardHandler))
	require.ErrorAs(t, err, new(schemas.InputError))
	require.ErrorContains(t, err, "a Delta table")
}
