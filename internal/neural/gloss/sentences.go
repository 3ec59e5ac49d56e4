package gloss

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"aspectmill/internal/nlp/language"
	"aspectmill/internal/nlp/text"
)

// Translate puts the English of each word in the place of its norm and lemma, and gives it that word's usual tag.
// A word with no gloss is its own lemma, unless it is too short or too common to say anything.
func (g *Glossary) Translate(ctx context.Context, docs []text.Doc) error {
	var words []string
	for _, doc := range docs {
		for s, sentence := range doc.Sentences {
			doc.Sentences[s].Tokens = g.joinUnspaced(doc.Text, sentence.Tokens)
			for i, token := range doc.Sentences[s].Tokens {
				if isWord(token.Norm) {
					words = append(words, withArticle(doc.Text, doc.Sentences[s].Tokens, i))
				}
			}
		}
	}
	glosses, err := g.Words(ctx, words)
	for _, doc := range docs {
		for _, sentence := range doc.Sentences {
			for i, token := range sentence.Tokens {
				if isWord(token.Norm) {
					sentence.Tokens[i], words = translated(token, glosses[words[0]]), words[1:]
				}
			}
		}
	}
	return err
}

func translated(t text.Token, entry Entry) text.Token {
	const shortest = 4 // bytes
	t.Norm = language.Bare(t.Norm)
	switch short, common := len(t.Norm) < shortest, language.IsCommon(t.Norm); {
	case language.Pointers[t.Norm]:
		t.Norm = "this"
	case language.IsGrammar(t.Norm), short && common && !entry.Tag.IsNoun():
	case entry.Lemma != "":
		t.Norm, t.Lemma, t.Tag = entry.Lemma, entry.Lemma, entry.Tag
	case !short && !common:
		t.Lemma, t.Tag = t.Norm, text.FW
	}
	return t
}

// withArticle returns a word with any determiner before it, and then with the capital that a German noun has.
func withArticle(source string, tokens text.Tokens, i int) string {
	word := language.Bare(tokens[i].Norm)
	if i == 0 || !language.Determiners[tokens[i-1].Norm] || tokens[i-1].End == tokens[i].Start {
		return word
	}
	if written := tokens[i].In(source); strings.ToLower(written) == word && strings.ToUpper(written) != written {
		word = written
	}
	return tokens[i-1].Norm + " " + word
}

func isWord(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLetter(first)
}

// joinUnspaced makes words of the letters of a script without spaces. The encoder's pieces stand in for a dictionary.
func (g *Glossary) joinUnspaced(source string, tokens text.Tokens) (joined text.Tokens) {
	for i := 0; i < len(tokens); {
		if !tokens[i].Unspaced() {
			joined, i = append(joined, tokens[i]), i+1
			continue
		}
		run := tokens[i].Span
		for i++; i < len(tokens) && tokens[i].Unspaced() && tokens[i].Start == run.End; i++ {
			run.End = tokens[i].End
		}
		for _, piece := range g.encoder.Append(nil, source, run) {
			if !piece.Empty() {
				joined = append(joined, text.Token{Span: piece.Span, Norm: piece.In(source)})
			}
		}
	}
	return joined
}

// Phrases returns the English of names and short sentences: one entry for what names a thing, and else word for word.
func (g *Glossary) Phrases(ctx context.Context, phrases []string) ([]string, error) {
	const longestName = 3 // words
	things, err := g.Things(ctx, phrases)
	if err != nil {
		return nil, err
	}
	docs, english := make([]text.Doc, len(phrases)), make([]string, len(phrases))
	for i, phrase := range phrases {
		docs[i] = text.Segment(phrase)
	}
	err = g.Translate(ctx, docs)
	for i, doc := range docs {
		var lemmas []string
		for _, sentence := range doc.Sentences {
			for _, token := range sentence.Tokens {
				lemmas = append(lemmas, token.Lemma)
			}
		}
		if english[i] = things[i].Lemma; english[i] == "" || len(lemmas) > longestName {
			english[i] = strings.Join(strings.Fields(strings.Join(lemmas, " ")), " ")
		}
	}
	return english, err
}
