// Package texttest builds documents from parses written out in a test, so that rules can be
// tested with no model.
package texttest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/nlp/text"
)

// Doc builds a document with one sentence for each parse. A parse is a space-separated list of
// word/TAG/head/relation, with an optional /lemma. Heads count from 1, and 0 is the root:
//
//	The/DT/2/det knobs/NNS/4/nsubj/knob are/VBP/4/cop/be flimsy/JJ/0/root
//
// The document's text is the words joined by spaces.
func Doc(tb testing.TB, parses ...string) text.Doc {
	tb.Helper()
	var doc text.Doc
	for _, parse := range parses {
		var tokens []text.Token
		for field := range strings.FieldsSeq(parse) {
			if doc.Text != "" {
				doc.Text += " "
			}
			word, token := parseToken(tb, field)
			token.Span = text.Span{Start: int32(len(doc.Text)), End: int32(len(doc.Text) + len(word))}
			doc.Text += word
			tokens = append(tokens, token)
		}
		require.NotEmpty(tb, tokens, "empty parse")
		span := text.Span{Start: tokens[0].Start, End: tokens[len(tokens)-1].End}
		doc.Sentences = append(doc.Sentences, text.Sentence{Span: span, Tokens: tokens})
	}
	return doc
}

func parseToken(tb testing.TB, field string) (string, text.Token) {
	tb.Helper()
	parts := strings.Split(field, "/")
	require.Contains(tb, []int{4, 5}, len(parts), "%q is not word/TAG/head/relation[/lemma]", field)
	tag, ok := text.ParseTag(parts[1])
	require.True(tb, ok, "unknown tag in %q", field)
	head, err := strconv.Atoi(parts[2])
	require.NoError(tb, err, "bad head in %q", field)
	dep, ok := text.ParseDep(parts[3])
	require.True(tb, ok, "unknown relation in %q", field)

	norm := strings.ToLower(parts[0])
	token := text.Token{Norm: norm, Lemma: norm, Tag: tag, Head: int32(head - 1), Dep: dep}
	if len(parts) == 5 {
		token.Lemma = parts[4]
	}
	return parts[0], token
}
