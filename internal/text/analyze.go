package text

import (
	"sync"
	"unicode"

	"aspectmill/internal/text/parser"
	"aspectmill/internal/text/pos"
	"aspectmill/internal/wordnet"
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

func process(text string, depth depth) Doc {
	a := analyzers.Get().(*analyzer)
	defer analyzers.Put(a)
	doc := a.segment(text)
	for _, sentence := range doc.Sentences {
		if depth >= tagged {
			a.tag(text, sentence.Tokens)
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

func (a *analyzer) segment(text string) Doc {
	pieces := a.tokenizer.tokenize(text)
	tokens := make([]Token, len(pieces))
	for i := range pieces {
		tokens[i] = Token{Span: pieces[i].Span, Norm: pieces[i].norm}
	}
	doc := Doc{Text: text}
	for len(pieces) > 0 {
		n := sentenceLength(pieces)
		doc.Sentences = append(doc.Sentences, Sentence{Span{tokens[0].Start, tokens[n-1].End}, tokens[:n:n]})
		pieces, tokens = pieces[n:], tokens[n:]
	}
	return doc
}

func (a *analyzer) tag(text string, tokens []Token) {
	a.describe(text, tokens)
	a.classes = append(a.classes[:0], make([]uint8, len(tokens))...)
	a.tagger.Tag(a.words, a.classes)
	for i, l := range a.lexemes {
		tokens[i].Tag = Tag(a.classes[i])
		if l.emoji {
			tokens[i].Tag = NFP
		}
		tokens[i].Lemma = l.lemma(tokens[i].Tag)
	}
}

// describe fills lexemes and words. Capitals are evidence of a name only in a sentence that
// uses them sparingly: "GREAT PRICE" and "Great Price" are an adjective and a noun.
func (a *analyzer) describe(text string, tokens []Token) {
	a.lexemes, a.words = a.lexemes[:0], a.words[:0]
	lower, upper := 0, 0
	for _, token := range tokens {
		l := lookUp(token.Norm)
		w := l.Word
		w.Case = caseOf(token.In(text))
		switch {
		case w.Case == pos.Lower && w.Known && len(token.Norm) > 3:
			lower++
		case w.Case != pos.Lower && lower+upper == 0, w.Case == pos.Acronym && w.Known && len(token.Norm) > 2:
			w.Case = pos.Uninformed
			upper++
		case w.Case != pos.Lower:
			upper++
		}
		a.lexemes, a.words = append(a.lexemes, l), append(a.words, w)
	}
	for i := range a.words {
		if lower == 0 && a.words[i].Case != pos.Lower && (a.words[i].Known || a.words[i].Case == pos.Acronym) {
			a.words[i].Case = pos.Uninformed
		}
	}
}

func caseOf(word string) pos.Case {
	capitals := 0
	for _, r := range word {
		if unicode.IsUpper(r) {
			capitals++
		} else if unicode.IsLower(r) {
			return [...]pos.Case{pos.Lower, pos.Capitalised}[min(capitals, 1)]
		}
	}
	return [...]pos.Case{pos.Lower, pos.Capitalised, pos.Acronym}[min(capitals, 2)]
}

// parse needs tag to have seen the same tokens.
func (a *analyzer) parse(tokens []Token) {
	a.heads = append(a.heads[:0], make([]int32, len(tokens))...)
	a.parser.Parse(a.parserInputs(tokens), a.heads, a.classes)
	for i := range tokens {
		tokens[i].Head, tokens[i].Dep = a.heads[i], Dep(a.classes[i])
		if a.heads[i] < 0 {
			tokens[i].Dep = Root
		}
	}
}

func (a *analyzer) parserInputs(tokens []Token) []parser.Token {
	a.inputs = a.inputs[:0]
	for i, token := range tokens {
		w := &a.words[i]
		input := parser.Token{Form: w.Form, Stem: w.Form, Readings: w.Usage, Tag: uint8(token.Tag), Kind: kindOf(token)}
		switch input.Kind {
		case parser.Noun:
			input.Category = w.Category
			fallthrough
		case parser.Verb, parser.Auxiliary:
			if w.Usual <= wordnet.Verb {
				input.Stem = w.Stem
			}
		default:
			input.Category = uint32(input.Kind)
		}
		a.inputs = append(a.inputs, input)
	}
	return a.inputs
}

var kinds = [len(tagNames)]parser.Kind{
	NN: parser.Noun, NNS: parser.Noun, NNP: parser.Noun, NNPS: parser.Noun, ADD: parser.Noun,
	VB: parser.Verb, VBD: parser.Verb, VBG: parser.Verb, VBN: parser.Verb, VBP: parser.Verb, VBZ: parser.Verb,
	JJ: parser.Adjective, JJR: parser.Adjective, JJS: parser.Adjective,
	RB: parser.Adverb, RBR: parser.Adverb, RBS: parser.Adverb, RP: parser.Adverb,
	DT: parser.Determiner, PDT: parser.Determiner, PRPS: parser.Determiner,
	WDT: parser.Wh, WP: parser.Wh, WPS: parser.Wh, WRB: parser.Wh,
	PRP: parser.Pronoun, EX: parser.Pronoun, CD: parser.Number, MD: parser.Auxiliary,
	IN: parser.Preposition, TO: parser.Infinitive, CC: parser.Conjunction,
	Comma: parser.Comma, Period: parser.Punctuation, Colon: parser.Punctuation, NFP: parser.Punctuation,
	OpenQuote: parser.Enclosure, CloseQuote: parser.Enclosure, OpenBracket: parser.Enclosure, CloseBracket: parser.Enclosure,
}

func kindOf(token Token) parser.Kind {
	if token.Tag.IsVerb() && (token.Lemma == "be" || token.Lemma == "have" || token.Lemma == "do") {
		return parser.Auxiliary
	}
	return max(kinds[token.Tag], parser.Other)
}
