package text_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/nlp/text"
)

func TestSentencesOfOtherScripts(t *testing.T) {
	for _, want := range [][]string{
		{"房间很干净，服务太差了。", "不会再来！", "iPhone真的好吗？"},
		{"「最高です。」", "電池は3.5時間で切れます。"},
		{strings.Repeat("很好", 40) + "。", "推荐"},
		{"ห้องพักสะอาดมากเลยครับ ", "พนักงานบริการดี"},
		{"बैटरी खराब है। ", "कैमरा अच्छा है।"},
		{"لماذا لا يعمل؟ ", "التطبيق سيء"},
		{"Es fehlt z.B. Seife bzw. Shampoo. ", "Sonst gut."},
	} {
		source := strings.Join(want, "")
		var got []string
		for i, sentence := range text.Segment(source).Sentences {
			got = append(got, sentence.In(source))
			if i < len(want) {
				want[i] = strings.TrimSpace(want[i])
			}
		}
		assert.Equal(t, want, got)
	}
}
