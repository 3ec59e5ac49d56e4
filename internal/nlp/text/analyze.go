package text

import (
	"sync"

	"aspectmill/internal/nlp/text/parser"
	"aspectmill/internal/nlp/text/pos"
)

// Segment splits a text into sentences of tokens, with their spans and norms. Markup and scripts
// yield no tokens. Like Annotate and Analyze, it is safe for concurrent use.
func Segment(text string) Doc { return process(text, segmented) }

// Annotate is Segment with tags and lemmas.
func Annotate(text string) Doc { return process(text, tagged) }

// Analyze is Annotate with a dependency tree for each sentence.
func Analyze(text string) Doc { return process(text, parsed) }

type depth int

const (
	segmented depth = iota
	tagged
	parsed
)

var analyzers = sync.Pool{New: func() any { return newAnalyzer(Shipped) }}

// Parse turns what Segment made into what Analyze would have.
func Parse(doc Doc) Doc {
	a := analyzers.Get().(*analyzer)
	defer a.release()
	return a.deepen(doc, parsed)
}

func process(text string, depth depth) Doc {
	a := analyzers.Get().(*analyzer)
	defer a.release()
	return a.deepen(a.segment(text), depth)
}

func (a *analyzer) deepen(doc Doc, depth depth) Doc {
	for _, sentence := range doc.Sentences {
		if depth >= tagged {
			a.tag(doc.Text, sentence.Tokens)
		}
		if depth >= parsed {
			a.parse(sentence.Tokens)
		}
	}
	return doc
}

// analyzer holds the working memory of one goroutine.
type analyzer struct {
	tokenizer tokenizer
	tagger    pos.Tagger
	parser    parser.Parser

	// One element for each token of the sentence in hand.
	lexemes []*lexeme
	words   []pos.Word
	inputs  []parser.Token
	classes []uint8 // tags, then labels
	heads   []int32
}

func newAnalyzer(models Models) *analyzer {
	return &analyzer{tagger: pos.Tagger{Model: models.Tags}, parser: parser.Parser{Arcs: models.Arcs, Labels: models.Labels}}
}

// release returns the analyzer to the pool, unless a huge text has swollen it.
func (a *analyzer) release() {
	const largestKept = 1 << 17 // bytes of text
	if len(a.tokenizer.source) <= largestKept {
		analyzers.Put(a)
	}
}

func (a *analyzer) segment(text string) Doc {
	pieces := a.tokenizer.tokenize(text)
	tokens := make([]Token, len(pieces))
	for i := range pieces {
		tokens[i] = Token{Span: pieces[i].Span, Norm: pieces[i].norm}
	}
	doc := Doc{Text: text}
	for len(pieces) > 0 {
		n := sentenceLength(pieces)
		doc.Sentences = append(doc.Sentences, Sentence{Span: Span{tokens[0].Start, tokens[n-1].End}, Tokens: tokens[:n:n]})
		pieces, tokens = pieces[n:], tokens[n:]
	}
	return doc
}
