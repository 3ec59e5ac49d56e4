package columnar

import (
	"bytes"
	"math/rand"
	"reflect"
	"slices"
	"testing"
	"testing/quick"
	"time"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/stretchr/testify/require"
)

type Span struct{ Start, End int32 }

type word struct {
	Span
	Form string
	Tag  uint8
}

type sample struct {
	ID     string   `json:"review_id"`
	Rating *float64 `json:"rating"`
	Words  []word
	Best   *word
	Vector []uint16
	Counts map[string][2]int64
	Hash   [4]byte
	Raw    []byte
	Seen   bool
}

func randomSamples(t *testing.T, seed int64, n int) []sample {
	random := rand.New(rand.NewSource(seed))
	rows := make([]sample, n)
	for i := range rows {
		value, ok := quick.Value(reflect.TypeFor[sample](), random)
		require.True(t, ok)
		row := value.Interface().(sample)
		// Empty and nil are stored alike.
		for _, field := range []any{&row.Words, &row.Vector, &row.Counts, &row.Raw} {
			if v := reflect.ValueOf(field).Elem(); v.Len() == 0 {
				v.SetZero()
			}
		}
		rows[i] = row
	}
	return rows
}

func TestRowsSurviveArrowWithTheSameBytesEveryTime(t *testing.T) {
	for seed := range int64(8) {
		rows := randomSamples(t, seed, 1+int(seed)*5)
		data, err := Encode(rows)
		require.NoError(t, err)
		again, err := Encode(rows)
		require.NoError(t, err)
		require.Equal(t, data, again)
		back, err := Decode[sample](data)
		require.NoError(t, err)
		require.Equal(t, rows, back)
	}
}

func TestSpliceKeepsTheNamedRows(t *testing.T) {
	first, second := randomSamples(t, 1, 40), randomSamples(t, 2, 3)
	a, err := Encode(first)
	require.NoError(t, err)
	b, err := Encode(second)
	require.NoError(t, err)

	joined, err := Splice([]Part{{a, []int32{0, 2, 3, 17, 39}}, {b, []int32{1, 2}}})
	require.NoError(t, err)
	back, err := Decode[sample](joined)
	require.NoError(t, err)
	require.Equal(t, []sample{first[0], first[2], first[3], first[17], first[39], second[1], second[2]}, back)
}

func TestColumnsAreMatchedByName(t *testing.T) {
	data, err := Encode([]sample{{ID: "a", Seen: true}})
	require.NoError(t, err)
	type later struct {
		Seen  bool
		Added int
	}
	back, err := Decode[later](data)
	require.NoError(t, err)
	require.Equal(t, []later{{Seen: true}}, back)

	_, err = Decode[struct{ Seen string }](data)
	require.ErrorContains(t, err, "do not fit")
}

func TestParquetRoundTrip(t *testing.T) {
	type row struct {
		Time  *time.Time `json:"time"`
		Words []string   `json:"words"`
		Brand *string    `json:"brand"`
	}
	type written struct {
		Text  string     `json:"text"`
		Time  *time.Time `json:"time"`
		Words []string   `json:"words"`
	}
	noon := time.Date(2024, 2, 29, 12, 0, 0, 0, time.UTC)
	brand := Column{"brand", func(i int) string { return []string{"Acme", ""}[i] }}
	data, err := EncodeParquet([]written{{"x", &noon, []string{"a", "b"}}, {}}, brand)
	require.NoError(t, err)
	back, err := DecodeParquet[row](data)
	require.NoError(t, err)
	require.Equal(t, []row{{&noon, []string{"a", "b"}, new("Acme")}, {}}, back)
}

func TestNoRows(t *testing.T) {
	data, err := Encode[sample](nil)
	require.NoError(t, err)
	back, err := Decode[sample](data)
	require.NoError(t, err)
	require.Empty(t, back)

	data, err = EncodeParquet[word](nil)
	require.NoError(t, err)
	words, err := DecodeParquet[word](data)
	require.NoError(t, err)
	require.Empty(t, words)
}

func TestTheParquetRootIsNotRepeated(t *testing.T) {
	data, err := EncodeParquet([]struct{ Name string }{{"a"}})
	require.NoError(t, err)
	reader, err := file.NewParquetReader(bytes.NewReader(data))
	require.NoError(t, err)
	require.Equal(t, parquet.Repetitions.Required, reader.MetaData().Schema.Root().RepetitionType())
}

func TestAppendingToAListThatWasReadSparesTheNext(t *testing.T) {
	data, err := EncodePlain([]sample{{Vector: []uint16{1, 2}}, {Vector: []uint16{3}}})
	require.NoError(t, err)
	back, err := Decode[sample](data)
	require.NoError(t, err)
	require.Equal(t, []uint16{1, 2, 9}, append(back[0].Vector, 9))
	require.Equal(t, []uint16{3}, back[1].Vector)
}

func TestAColumnOfAnotherShapeIsAnError(t *testing.T) {
	data, err := Encode([]struct{ Numbers []int32 }{{[]int32{1, 2, 3}}})
	require.NoError(t, err)
	_, err = Decode[struct{ Numbers [2]int32 }](data)
	require.ErrorContains(t, err, "do not fit")
	_, err = Decode[struct{ Numbers []int64 }](data)
	require.ErrorContains(t, err, "do not fit")
}

// Stores have shards of both kinds.
func TestCompressedAndPlainRowsReadAlike(t *testing.T) {
	rows := slices.Repeat(randomSamples(t, 1, 10), 100)
	compressed, err := Encode(rows)
	require.NoError(t, err)
	plain, err := EncodePlain(rows)
	require.NoError(t, err)
	require.Less(t, 2*len(compressed), len(plain))
	for _, data := range [][]byte{compressed, plain} {
		back, err := Decode[sample](data)
		require.NoError(t, err)
		require.Equal(t, rows, back)
	}
}
