package labels

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/nlp/text"
)

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestReadCountsCodePoints(t *testing.T) {
	const review = "Café. It broke."
	path := write(t, "a.tsv", "header\n"+Key(review)+"\t6\t15\tproblem\tbreaks\n0000\t0\t1\tnone\t\n")
	clauses, missing, err := Read(filepath.Dir(path), map[string]string{Key(review): review})
	require.NoError(t, err)
	require.Len(t, clauses, 1)
	assert.Equal(t, []any{"It broke.", "breaks", 1}, []any{clauses[0].Text(), clauses[0].Reason, missing})

	_, _, err = Read(filepath.Dir(write(t, "a.tsv", "header\nmoan\t\tUgh\n")), nil)
	assert.ErrorContains(t, err, `a.tsv:2: kind "moan"`)
}

func TestKeptLabelsAreWellFormed(t *testing.T) {
	written, ofCorpora, err := Read(".", nil)
	require.NoError(t, err)
	assert.NotEmpty(t, written)
	assert.Positive(t, ofCorpora)
}

func TestReadPublic(t *testing.T) {
	path := write(t, "a.jsonl", `{"text": "nice;ugly", "pairs": [{"opinion": [0, 4], "polarity": "positive"}, {"opinion": [5, 9], "polarity": "negative"}]}
{"text": "bought;died", "pairs": [], "implied": [{"polarity": "negative"}]}
{"text": "hello;crashes", "kinds": ["problem"]}`)
	clauses, texts, err := ReadPublic(path, func(review string) []text.Span {
		cut := int32(strings.Index(review, ";"))
		return []text.Span{{End: cut}, {Start: cut + 1, End: int32(len(review))}}
	})
	require.NoError(t, err)
	var got []string
	for _, clause := range clauses {
		got = append(got, fmt.Sprint(clause.Text(), clause.Kinds))
	}
	assert.Equal(t, []string{"nice[praise verdict+]", "ugly[problem request verdict-]", "bought;died[problem request verdict-]", "hello;crashes[problem]"}, got)
	assert.Len(t, texts, 3)
}
