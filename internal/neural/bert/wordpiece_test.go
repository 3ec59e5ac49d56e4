package bert_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/nlp/text"
)

func model(t testing.TB) *bert.Model {
	m, err := bert.Open(t.Context(), "")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, m.Close()) })
	return m
}

func cut(tokenizer *bert.Tokenizer, s string) (ids []int32, words []string) {
	for _, piece := range tokenizer.Append(nil, s, text.Span{End: int32(len(s))}) {
		ids, words = append(ids, piece.ID), append(words, piece.In(s))
	}
	return ids, words
}

func TestIDsAreHuggingFaces(t *testing.T) {
	ids, _ := cut(model(t).Tokenizer, "The CAFÉ's unaffable ukuleles cost $19.99 😍 中文!")
	assert.Equal(t, []int32{1996, 7668, 1005, 1055, 14477, 20961, 3468, 2866, 9307, 4244, 3465, 1002, 2539, 1012, 5585, 100, 1746, 1861, 999}, ids)
}

func TestRespeltWordsKeepTheirPlace(t *testing.T) {
	m := model(t)
	want, _ := cut(m.Tokenizer, "lid good good good lid")
	m.Respell = func(word string) string {
		return map[string]string{"gud": "good", "👍👍": "good", "❤": "good", "lid": "cap"}[word]
	}
	ids, words := cut(m.Tokenizer, "lid GUD👍👍 ❤️lid")
	assert.Equal(t, want, ids)
	assert.Equal(t, []string{"lid", "GUD", "👍👍", "❤️", "lid"}, words)
}

func TestPiecesKeepTheirPlaceInTheSource(t *testing.T) {
	m := model(t)
	for source, want := range map[string][]string{
		`A &#34;pro&#34; clip.<br />Nice`: {"A", "&#34;", "pro", "&#34;", "clip", ".", "Nice"},
		`<a href="/x">Café</a> <3 R&D`:    {"Café", "<", "3", "R", "&", "D"},
		"cafe\u0301 ukuleles 😍":           {"cafe\u0301", "uk", "ule", "les", "😍"},
		"bad\xffbytes [SEP]":              {"bad", "bytes", "[", "SEP", "]"},
		strings.Repeat("a", 101):          {strings.Repeat("a", 101)},
	} {
		_, words := cut(m.Tokenizer, source)
		assert.Equal(t, want, words)
	}
	plain, _ := cut(m.Tokenizer, `"isn't"`)
	typographic, _ := cut(m.Tokenizer, "&quot;isn’t”")
	assert.Equal(t, plain, typographic)
}

func TestACasedVocabularyKeepsCaseAndAccents(t *testing.T) {
	tokenizer, err := bert.NewWordPiece("[UNK]\n[CLS]\n[SEP]\nThe\nthe\ncafé\n")
	require.NoError(t, err)
	ids, _ := cut(tokenizer, "the The café")
	assert.Equal(t, []int32{4, 3, 5}, ids)
}

func TestWindowsEndWhereSentencesDo(t *testing.T) {
	words := func(n int) string { return strings.Repeat("so ", n) }
	var lengths []int
	for _, window := range model(t).Windows(doc(words(10), words(20), words(5), words(200), words(3)), 32) {
		lengths = append(lengths, len(window)-2)
	}
	assert.Equal(t, []int{30, 5, 100, 100, 3}, lengths)
}

func FuzzWindowsHoldEveryPieceInOrder(f *testing.F) {
	m := model(f)
	f.Add("Nice &amp;quot;tone<br/>. Ⱥ한 e\u0301\xff")
	f.Add(strings.Repeat("zq", 50) + strings.Repeat("!?", 200))
	f.Fuzz(func(t *testing.T, s string) {
		d := text.Segment(s)
		var want, got []text.Span
		for _, sentence := range d.Sentences {
			for _, piece := range m.Append(nil, s, sentence.Span) {
				require.NotEmpty(t, piece.In(s))
				want = append(want, piece.Span)
			}
		}
		for _, window := range m.Windows(d, 16) {
			require.LessOrEqual(t, len(window), bert.MaxWindow)
			for _, piece := range window[1 : len(window)-1] {
				got = append(got, piece.Span)
			}
		}
		require.Equal(t, want, got)
		require.True(t, slices.IsSortedFunc(got, func(a, b text.Span) int { return int(a.Start - b.Start) }))
	})
}
