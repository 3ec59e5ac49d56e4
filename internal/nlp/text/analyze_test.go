package text

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/nlp/text/linear"
)

// arcs lists a text's arcs as "relation(head, dependent)".
func arcs(text string) []string {
	var arcs []string
	for _, sentence := range Analyze(text).Sentences {
		for _, token := range sentence.Tokens {
			if token.Dep != Root {
				arcs = append(arcs, fmt.Sprintf("%s(%s, %s)", token.Dep, sentence.Tokens[token.Head].Norm, token.Norm))
			}
		}
	}
	return arcs
}

func TestParsesReviewEnglish(t *testing.T) {
	for text, want := range map[string][]string{
		"Amazing sound and quality, all in one headset.":      {"amod(sound, amazing)", "conj(sound, quality)"},
		"Sound quality is superior and comfort is excellent.": {"compound(quality, sound)", "nsubj(superior, quality)", "nsubj(excellent, comfort)"},
		"The screen is bright but the hinge is weak.":         {"nsubj(bright, screen)", "nsubj(weak, hinge)", "conj(bright, weak)"},
		"the tuner isnt accurate":                             {"nsubj(accurate, tuner)", "cop(accurate, is)", "advmod(accurate, n't)"},
		"GREAT PRICE!!!THE KNOBS ARE FLIMSY":                  {"amod(price, great)", "nsubj(flimsy, knobs)"},
		"Great Value For The Money":                           {"amod(value, great)", "nmod(value, money)"},
		"Works well. Love the tone.":                          {"advmod(works, well)", "obj(love, tone)"},
		"A well-made strap":                                   {"amod(strap, well-made)"},
	} {
		assert.Subset(t, arcs(text), want, text)
	}
}

func TestTagsAndLemmas(t *testing.T) {
	var got []string
	for _, token := range Annotate("The apps weren't better and my wife's batteries died 😡").Sentences[0].Tokens {
		got = append(got, token.Lemma+"/"+token.Tag.String())
	}
	assert.Equal(t, "the/DT app/NNS be/VBD not/RB good/JJR and/CC my/PRP$ wife/NN 's/POS battery/NNS die/VBD 😡/NFP", strings.Join(got, " "))
}

func TestModelsFitTheirShapes(t *testing.T) {
	assert.Len(t, tagNames, Shipped.Tags.Classes)
	assert.Len(t, depNames[Root:], Shipped.Labels.Classes)
	for _, model := range []linear.Model{Shipped.Tags, Shipped.Arcs, Shipped.Labels} {
		assert.Equal(t, model.Size(), len(model.Weights))
	}
}

func TestNames(t *testing.T) {
	tag, ok := ParseTag("PRP$")
	assert.True(t, ok)
	assert.Equal(t, PRPS, tag)
	dep, ok := ParseDep("obl:agent")
	assert.True(t, ok)
	assert.Equal(t, Obl, dep)
	_, ok = ParseDep("acomp")
	assert.False(t, ok)
}

// checkDoc asserts what holds of any text's analysis.
func checkDoc(t *testing.T, text string) {
	t.Helper()
	end := int32(0)
	for _, sentence := range Analyze(text).Sentences {
		tokens := sentence.Tokens
		require.LessOrEqual(t, len(tokens), LongestSentence)
		require.Equal(t, Span{tokens[0].Start, tokens[len(tokens)-1].End}, sentence.Span)
		roots := 0
		for _, token := range tokens {
			if problem := tokenProblem(text, tokens, token, end); problem != "" {
				t.Fatalf("%s: %+v in %.200q", problem, token, text)
			}
			end = token.End
			if token.Dep == Root {
				roots++
			}
		}
		require.Equal(t, 1, roots, "%.200q", text)
	}
}

func tokenProblem(text string, tokens []Token, token Token, previousEnd int32) string {
	if token.Start < previousEnd || token.Empty() || int(token.End) > len(text) {
		return "span out of order"
	}
	written := token.In(text)
	plainWord := strings.TrimFunc(written, func(r rune) bool { return r < utf8.RuneSelf && isLetter(byte(r)) }) == ""
	switch {
	case utf8.ValidString(text) && !utf8.ValidString(written):
		return "span splits a character"
	case token.Norm == "" || token.Lemma == "" || !utf8.ValidString(token.Norm):
		return "bad norm or lemma"
	case plainWord && !strings.EqualFold(written, strings.ReplaceAll(token.Norm, "'", "")) && fullForms[strings.ToLower(written)] != token.Norm:
		return "span is not the word"
	case token.Tag == NoTag || token.Dep == NoDep || token.Dep > OtherDep || (token.Dep == Root) != (token.Head < 0):
		return "bad tag or relation"
	}
	for steps := 0; token.Head >= 0; steps++ {
		if token = tokens[token.Head]; steps > len(tokens) {
			return "cycle"
		}
	}
	return ""
}

var scraps = strings.Split("the |strap |is|Great|ISN'T|dont|its |ca |n't|'s|.|...|!|?|,| |\n|-|'|\"|(|)|😍|\u200d|é|\u0301|İ|\xff|\x92|&#34;|&amp;|&|;|<br />|<|>|"+
	"<!--|3.5|w/|U.S.|a|.com|http://|@|:)|var x;|showIt(1);|{|[[ASIN:1|]]|We |\u00ad|\x00", "|")

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(40) {
		text.WriteString(scraps[random.IntN(len(scraps))])
	}
	return text.String()
}

func TestAnyTextGivesOrderedSpansAndTrees(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		checkDoc(t, randomText(random))
	}
}

func FuzzAnalyze(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 20 {
		f.Add(randomText(random))
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkDoc(t, text)
	})
}

func TestNoReviewIsCutShort(t *testing.T) {
	for _, filler := range []string{"filler ", "x", "!", "a,"} {
		text := strings.Repeat(filler, 20_000) + " The zipper is flimsy."
		checkDoc(t, text)
		assert.Contains(t, arcs(text), "nsubj(flimsy, zipper)", filler)
	}
}

func TestResultDoesNotDependOnOtherCalls(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	want := map[string]Doc{}
	for range 200 {
		text := randomText(random)
		want[text] = Analyze(text)
	}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for text, doc := range want {
				assert.Equal(t, doc, Analyze(text))
			}
		})
	}
	group.Wait()
}

const review = `I've used these strings for years and they're still my favorite.The tone is bright without being harsh, ` +
	`and they stay in tune for weeks.<br />Shipping was slow...but for $5.99 you can't really complain. Highly recommended!`

func BenchmarkStages(b *testing.B) {
	tokens := len(strings.Fields(strings.ReplaceAll(norms(review), "|", "")))
	for depth, name := range []string{"Segment", "Annotate", "Analyze"} {
		analyze := []func(string) Doc{Segment, Annotate, Analyze}[depth]
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				analyze(review)
			}
			b.ReportMetric(float64(tokens*b.N)/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}

// BenchmarkRepetition shows that cost is linear: each pattern has the same speed at both sizes.
func BenchmarkRepetition(b *testing.B) {
	for _, pattern := range []string{"x", "!", "a,", "a.", "a-", "a@", "ab.", "its a ", "<", "<script>", "<!--", "&", "' ", ":(", ":D", "var x=", "ab.c=);", "a{b:", "www.", ". "} {
		for _, size := range []int{1 << 16, 1 << 20} {
			text := strings.Repeat(pattern, size/len(pattern))
			b.Run(fmt.Sprint(pattern, "×", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					Segment(text)
				}
			})
		}
	}
}
