package bert

import (
	"maps"
	"regexp"

	"aspectmill/internal/nlp/text"
)

// Piece is a word or a part of one. [CLS] and [SEP] have empty spans.
type Piece struct {
	text.Span
	ID        int32
	Sentence  int32 // its index in the document
	Continues bool  // the word of the piece before it
}

// Tokenizer cuts text into a model's pieces, by WordPiece or by SentencePiece's unigram model. It gives Hugging Face's
// ids, except that it skips HTML tags, reads entities and typographic marks as [text.Character] does, and takes a
// literal "[SEP]" for text. It is safe for concurrent use.
type Tokenizer struct {
	// Respell, if set before use, may name another word for WordPiece to read for one that is not in the vocabulary.
	// A run of emoji is then a word of its own.
	Respell func(word string) string

	starts            map[string]int32 // the pieces that may start a word
	size              int
	cls, sep, unknown int32

	continuations map[string]int32 // WordPiece's other pieces, without their "##"
	cased         bool
	scores        []float32 // the unigram model's log probability of each piece
}

// SameVocabulary reports whether the two tokenizers give the same pieces.
func (t *Tokenizer) SameVocabulary(other *Tokenizer) bool {
	return maps.Equal(t.starts, other.starts) && maps.Equal(t.continuations, other.continuations)
}

// Append adds the pieces of one span of source to pieces.
func (t *Tokenizer) Append(pieces []Piece, source string, span text.Span) []Piece {
	if t.scores != nil {
		return t.appendUnigrams(pieces, source, span)
	}
	return t.appendWordPieces(pieces, source, span)
}

var tag = regexp.MustCompile(`^</?[a-zA-Z][a-zA-Z0-9]*(\s+[\w-]+\s*=[^<>]{0,1000})?\s*/?>`)

// nextCharacter returns the character that s starts with, and the bytes it takes up. A tag counts as a space.
func nextCharacter(s string) (rune, int) {
	switch c := s[0]; {
	case 'a' <= c && c <= 'z' || c == ' ':
		return rune(c), 1
	case c == '<':
		if found := tag.FindString(s); found != "" {
			return ' ', len(found)
		}
	}
	return text.Character(s)
}
