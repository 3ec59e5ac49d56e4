package aspe

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/nlp/text/texttest"
)

// said returns the texts "The <aspect> is <adjective>", one for each adjective.
func said(t *testing.T, aspect, adjectives string) []text.Doc {
	t.Helper()
	var docs []text.Doc
	for adjective := range strings.FieldsSeq(adjectives) {
		parse := fmt.Sprintf("The/DT/2/det %s/NN/4/nsubj is/VBZ/4/cop/be %s/JJ/0/root", aspect, adjective)
		if modifier, head, ok := strings.Cut(aspect, " "); ok {
			parse = fmt.Sprintf("The/DT/3/det %s/NN/3/compound %s/NN/5/nsubj is/VBZ/5/cop/be %s/JJ/0/root", modifier, head, adjective)
		}
		docs = append(docs, texttest.Doc(t, parse))
	}
	return docs
}

func count(docs []text.Doc, settings Settings) Counts {
	var counts Counts
	for _, doc := range docs {
		counts.Add(doc, Candidates(doc), settings)
	}
	return counts
}

func fit(settings Settings, docs ...[]text.Doc) Model {
	return Fit(count(slices.Concat(docs...), settings), settings)
}

func TestSynonymsMergeOnlyWhereTheCorpusAgrees(t *testing.T) {
	corpus := slices.Concat(
		said(t, "price", "great reasonable reasonable affordable fair"), said(t, "cost", "reasonable affordable"),
		said(t, "quality", "great good poor shoddy solid"), said(t, "tone", "great good warm rich"),
		said(t, "fee", "reasonable affordable"),
	)
	m := fit(DefaultSettings(), corpus)
	assert.Equal(t, Aspect{Name: "price", Variants: []string{"price", "cost"}, Mentions: 7}, m.Aspects[0])
	assert.Equal(t, "tone", m.Name("tone"), "a shared synset is not enough")
	assert.Equal(t, "fee", m.Name("fee"), "nor are shared opinions")

	settings := DefaultSettings()
	settings.Extractor = Paper
	published := fit(settings, corpus)
	assert.Equal(t, published.Name("quality"), published.Name("tone"))
}

func TestCompoundsFoldIntoTheirHeadUnlessTheyDiffer(t *testing.T) {
	m := fit(DefaultSettings(),
		said(t, "service", "friendly friendly helpful rude"), said(t, "hotel service", "friendly helpful rude"),
		said(t, "shuttle service", "good"), said(t, "room service", "expensive slow slow"),
		said(t, "life", "good"), said(t, "shelf life", "good"),
	)
	for lemma, want := range map[string]string{
		"hotel service": "service", "shuttle service": "service", "room service": "room service", "shelf life": "shelf life",
	} {
		assert.Equal(t, want, m.Name(lemma))
	}
}

func TestRareAndVagueAspectsKeepTheirPairsButAreNotListed(t *testing.T) {
	settings := DefaultSettings()
	settings.C = 2
	latch := said(t, "latch", "flimsy")
	m := fit(settings, said(t, "strap", "soft durable"), latch, said(t, "stuff", "great great great"))
	assert.Equal(t, map[string]bool{"strap": true}, m.Listed)
	pairs := m.Pairs(Candidates(latch[0]))
	require.Len(t, pairs, 1)
	assert.Equal(t, "latch", pairs[0].Name)
	assert.False(t, m.Listed[pairs[0].Name])
}

func TestUsersEditsHold(t *testing.T) {
	settings := DefaultSettings()
	settings.Lexicon = map[string]Polarity{"boomy": Negative, "warm": Negative}
	settings.Aspects = AspectEdits{Merges: map[string]string{"cost": "Value", "tone": "Sound", "bass": "Sound"}, Bans: []string{"box"}}
	docs := slices.Concat(said(t, "bass", "boomy"), said(t, "guitar tone", "warm"), said(t, "gift box", "great"),
		said(t, "price", "reasonable affordable fair"), said(t, "cost", "reasonable affordable"))
	m := fit(settings, docs)
	assert.Equal(t, map[string]bool{"Sound": true, "Value": true, "price": true}, m.Listed)
	assert.Equal(t, Negative, m.Pairs(Candidates(docs[0]))[0].Polarity, "a new word")
	assert.Equal(t, Negative, m.Pairs(Candidates(docs[1]))[0].Polarity, "an overruled word")
	assert.Empty(t, m.Pairs(Candidates(docs[2])))
}

func TestPMITeachesAWordThatNoLexiconHas(t *testing.T) {
	var corpus []text.Doc
	for range 40 {
		for _, words := range [][2]string{{"zingy", "great"}, {"boomy", "bad"}, {"wooden", "great"}, {"wooden", "bad"}} {
			corpus = append(corpus, texttest.Doc(t, fmt.Sprintf("%s/JJ/3/amod %s/JJ/3/amod tone/NN/0/root", words[1], words[0])))
		}
	}
	settings := DefaultSettings()
	assert.Empty(t, Fit(Counts{}, settings).Pairs(Candidates(said(t, "bass", "boomy")[0])))
	m := fit(settings, corpus)
	assert.Equal(t, map[string]Polarity{"zingy": Positive, "boomy": Negative}, m.Learnt)
	assert.Equal(t, Negative, m.Pairs(Candidates(said(t, "bass", "boomy")[0]))[0].Polarity)

	// "zingy" shares 40 windows with "great" and none with "bad"; chance gives 20 with each.
	zingy := m.Terms[len(m.Terms)-1]
	assert.InDelta(t, math.Log(41.0/21)-math.Log(1.0/21), zingy.PMIPolarity, 1e-9)

	settings.Seeds = map[string]Polarity{"great": Negative, "bad": Positive}
	assert.Equal(t, Positive, fit(settings, corpus).Learnt["boomy"])
	settings.Seeds, settings.Q = nil, 0
	assert.Empty(t, fit(settings, corpus).Learnt)
}

func TestShardsAndOrderDoNotChangeTheModel(t *testing.T) {
	docs := slices.Concat(
		said(t, "price", "great reasonable fair steep"), said(t, "cost", "reasonable fair"),
		said(t, "guitar strap", "soft boomy bad"), said(t, "strap", "soft good zingy"),
	)
	settings := DefaultSettings()
	want := count(docs, settings)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		random.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
		var got Counts
		for shard := range slices.Chunk(docs, 1+random.IntN(len(docs))) {
			got.Merge(count(shard, settings))
		}
		require.Equal(t, want, got)
		require.Equal(t, Fit(want, settings), Fit(got, settings))
	}
}
