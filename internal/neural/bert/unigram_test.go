package bert_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/hub"
	"aspectmill/internal/nlp/text"
)

var unigramOnce struct {
	sync.Once
	*bert.Tokenizer
}

func unigram(t testing.TB) *bert.Tokenizer {
	unigramOnce.Do(func() {
		source, err := hub.Fetch(t.Context(), hub.Multilingual)
		require.NoError(t, err)
		file, err := os.ReadFile(filepath.Join(source.Dir, hub.UnigramFile))
		require.NoError(t, err)
		unigramOnce.Tokenizer, err = bert.NewUnigram(file)
		require.NoError(t, err)
	})
	return unigramOnce.Tokenizer
}

// The ids are those of Hugging Face's tokenizers library.
func TestUnigramIDsAreHuggingFaces(t *testing.T) {
	for source, want := range map[string][]int32{
		"La batterie ne tient pas, c'est décevant !": {239, 103683, 108, 159591, 452, 4, 501, 25, 525, 27441, 13, 30624, 711},
		"Die Akkulaufzeit ist großartig: 12,5 Std.":  {622, 165798, 57985, 13653, 443, 61548, 88560, 12, 155068, 2907, 71, 5},
		"Pokój był czysty, ale śniadanie słabe.":     {663, 27864, 170, 11803, 2966, 8946, 4, 662, 174235, 701, 100230, 13, 5},
		"Батарея быстро садится…":                    {5758, 205, 146752, 31104, 26153, 21452, 27},
		"電池がすぐ切れる。でもｶﾒﾗは良い！":                         {6, 103237, 281, 69445, 7847, 25364, 30, 3983, 92499, 342, 17146, 38},
		"房间很干净，服务太差了。":                               {6, 67445, 2165, 135878, 4, 3367, 4150, 9470, 274, 30},
		"التطبيق رائع، شكراً":                        {118971, 87655, 50, 122540, 703},
		"แบตหมดเร็วมาก":                              {6, 43253, 3356, 29652, 41937, 5597},
		"배터리가 빨리 닳아요":                                {234252, 713, 149545, 6, 247591, 3222, 5144},
		"बैटरी खराब है।":                             {41162, 16793, 659, 118962, 460, 125},
		"de\u0301c\u0327u 🧿🧿 ½ ﬁn":                   {3402, 17791, 6, 3, 78660, 2270},
	} {
		ids, _ := cut(unigram(t), source)
		assert.Equal(t, want, ids, source)
	}
}

func TestUnigramsKeepTheirPlaceAndTheirWords(t *testing.T) {
	const source = "L&#39;e\u0301cran<br>DÉCEVANT, 电池"
	var words []string
	for _, piece := range unigram(t).Append(nil, source, text.Whole(source)) {
		if piece.Continues {
			words[len(words)-1] += piece.In(source)
		} else if !piece.Empty() {
			words = append(words, piece.In(source))
		}
	}
	assert.Equal(t, []string{"L", "&#39;", "e\u0301cran", "DÉCEVANT", ",", "电池"}, words)

	calm, _ := cut(unigram(t), "L'écran décevant, 电池")
	shouted, _ := cut(unigram(t), source)
	assert.Equal(t, calm, shouted)
}

func TestAnotherFileIsNoUnigramModel(t *testing.T) {
	_, err := bert.NewUnigram([]byte("[UNK]\n[CLS]\n[SEP]\n"))
	assert.ErrorContains(t, err, "not a SentencePiece model")
}

func FuzzUnigramsLieInOrderWithinTheText(f *testing.F) {
	for _, seed := range []string{"", "a\u0301\u0301 ½", "\u0301", "电池。&amp;<b>", "\xff\xfe ｶﾞ", "&#101;\u0301", "â€™\u0301"} {
		f.Add(seed)
	}
	tokenizer := unigram(f)
	f.Fuzz(func(t *testing.T, source string) {
		var start int32
		for _, piece := range tokenizer.Append(nil, source, text.Whole(source)) {
			require.True(t, start <= piece.Start && piece.Start <= piece.End && int(piece.End) <= len(source), piece)
			start = piece.Start
		}
	})
}
