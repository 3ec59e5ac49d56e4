package table_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/reviews/table"
)

// cells returns a column's cell from each row, or "fault".
func cells(t *testing.T, name, content string, column int) (all []string) {
	t.Helper()
	opened, err := table.Open(name, strings.NewReader(content), table.Options{})
	require.NoError(t, err)
	for {
		row, err := opened.Next()
		if errors.Is(err, io.EOF) {
			require.NoError(t, opened.Close())
			return all
		}
		require.NoError(t, err)
		if row.Fault != "" {
			all = append(all, "fault")
		} else {
			all = append(all, row.Cell(column))
		}
	}
}

func TestAStrayQuoteSwallowsNoRows(t *testing.T) {
	for name, c := range map[string]struct {
		rows string
		want []string
	}{
		"never closed":        {"1,\"great\n2,b\n3,c", []string{`"great`, "b", "c"}},
		"closed by the next":  {"1,\"great\n2,b\n3,\"c, d\"", []string{`"great`, "b", "c, d"}},
		"closed by inches":    {"1,\"great\n2,b\n3,only 6\"\n4,d", []string{`"great`, "b", `only 6"`, "d"}},
		"around a word":       {"1,\"Great\" case\n2,b", []string{`"Great" case`, "b"}},
		"and a comma":         {"1,\"great, really\n2,b", []string{"fault", "b"}},
		"a sound long cell":   {"1,\"pros:\n\n2, maybe 3\nend\"\n2,b", []string{"pros:\n\n2, maybe 3\nend", "b"}},
		"with a comma a line": {"1,\"good\nsoft, warm\"\n2,b", []string{"good\nsoft, warm", "b"}},
	} {
		assert.Equal(t, c.want, cells(t, "a.csv", "n,text\n"+c.rows, 1), name)
	}
}

func TestATSVThatNeverQuotesKeepsItsQuotes(t *testing.T) {
	want := []string{`"Wow"`, `"open`, `closed"`, `"a" and "b"`}
	assert.Equal(t, want, cells(t, "a.tsv", "n\ttext\nx\t"+strings.Join(want, "\nx\t"), 1))
}

func TestLinesCountFromWhereARowStarts(t *testing.T) {
	opened, err := table.Open("a.csv", strings.NewReader("n,text\n1,\"a\nb\"\n\n2,\"c\n3,d"), table.Options{})
	require.NoError(t, err)
	for _, want := range []int{2, 5, 6} {
		row, err := opened.Next()
		require.NoError(t, err)
		assert.Equal(t, want, row.Line)
	}
}

// FuzzRoundTrip checks that what the standard writers write is read back unchanged.
func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"plain", "a,\"b\"\n\"c\",d\n", `\`, `\"`, " é😍\u2028 ", `"`, "\n\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			t.Skip()
		}
		var out strings.Builder
		require.NoError(t, csv.NewWriter(&out).WriteAll([][]string{{"a", "text", "b"}, {"x", text, "y"}, {"x", "next", "y"}}))
		assert.Equal(t, []string{text, "next"}, cells(t, "a.csv", out.String(), 1))

		line, err := json.Marshal(map[string]any{"a": map[string]string{"b": text}})
		require.NoError(t, err)
		assert.Equal(t, []string{text}, cells(t, "a.jsonl", string(line), 0))
	})
}
