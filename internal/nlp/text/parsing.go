package text

import (
	"aspectmill/internal/nlp/text/parser"
	"aspectmill/internal/nlp/wordnet"
)

// parse sets the heads and relations of the sentence that tag has just seen.
func (a *analyzer) parse(tokens []Token) {
	a.heads = append(a.heads[:0], make([]int32, len(tokens))...)
	a.parser.Parse(a.parserInputs(tokens), a.heads, a.classes)
	for i := range tokens {
		tokens[i].Head, tokens[i].Dep = a.heads[i], Root+Dep(a.classes[i])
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
