package bert

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"aspectmill/internal/nlp/text"
)

// Piece is a word or a part of one. [CLS] and [SEP] have empty spans.
type Piece struct {
	text.Span
	ID        int32
	Sentence  int32 // its index in the document
	Continues bool  // the word of the piece before it
}

// Tokenizer is BERT's WordPiece. It gives Hugging Face's ids, except that it skips HTML tags, reads entities
// and typographic marks as [text.Character] does, and takes a literal "[SEP]" for text. It is safe for concurrent use.
type Tokenizer struct {
	// Respell, if set before use, may name another word to read for one that is not in the vocabulary.
	// A run of emoji is then a word of its own.
	Respell func(word string) string

	starts, continuations map[string]int32 // the latter without their "##"
	size                  int
	cased                 bool
	cls, sep, unknown     int32
}

// NewTokenizer reads a vocab.txt: a piece on each line. A vocabulary without "The" is taken to be uncased.
func NewTokenizer(vocabulary string) (*Tokenizer, error) {
	t := &Tokenizer{starts: make(map[string]int32, strings.Count(vocabulary, "\n")), continuations: map[string]int32{}}
	for line := range strings.Lines(vocabulary) {
		piece := strings.TrimRight(line, "\r\n")
		if rest, ok := strings.CutPrefix(piece, "##"); ok {
			t.continuations[rest] = int32(t.size)
		} else {
			t.starts[piece] = int32(t.size)
		}
		t.size++
	}
	for piece, id := range map[string]*int32{"[CLS]": &t.cls, "[SEP]": &t.sep, "[UNK]": &t.unknown} {
		var ok bool
		if *id, ok = t.starts[piece]; !ok {
			return nil, fmt.Errorf("the vocabulary has no %s: it is not WordPiece", piece)
		}
	}
	_, t.cased = t.starts["The"]
	return t, nil
}

// SameVocabulary reports whether the two tokenizers give the same pieces.
func (t *Tokenizer) SameVocabulary(other *Tokenizer) bool {
	return maps.Equal(t.starts, other.starts) && maps.Equal(t.continuations, other.continuations)
}

// Append adds the pieces of one span of source to pieces.
func (t *Tokenizer) Append(pieces []Piece, source string, span text.Span) []Piece {
	w := word{Tokenizer: t, pieces: pieces, letters: make([]byte, 0, 32), origins: make([]text.Span, 0, 32)}
	for at := span.Start; at < span.End; {
		if size := w.plain(source[at:span.End], at); size > 0 {
			at += size
			continue
		}
		r, size := nextCharacter(source[at:span.End])
		origin := text.Span{Start: at, End: at + int32(size)}
		at = origin.End
		switch {
		case r < utf8.RuneSelf || t.cased:
			w.add(r, origin)
		default:
			for _, part := range norm.NFD.String(string(r)) {
				w.add(part, origin)
			}
		}
	}
	w.end()
	return w.pieces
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

// word gathers normalised characters until a space or a mark ends them, then cuts them into pieces.
type word struct {
	*Tokenizer
	pieces  []Piece
	letters []byte
	origins []text.Span // for each byte of letters, its character in the source
	emoji   bool        // the letters are a run of emoji
}

// plain is a short cut for most words: ASCII letters that are one piece, before a space, a stop, a comma or the end.
// It adds the word that s starts with, and returns how many bytes it has read: 0 if it is not such a word.
func (w *word) plain(s string, at int32) int32 {
	if len(w.letters) > 0 || w.cased {
		return 0
	}
	letters := w.letters
	for len(letters) < min(len(s), cap(letters)) && 'a' <= s[len(letters)]|' ' && s[len(letters)]|' ' <= 'z' {
		letters = append(letters, s[len(letters)]|' ')
	}
	size := int32(len(letters))
	rest := s[size:]
	if size == 0 || rest != "" && rest[0] != ' ' && rest[0] != '.' && rest[0] != ',' {
		return 0
	}
	id, known := w.starts[string(letters)]
	if !known {
		return 0
	}
	w.pieces, w.emoji = append(w.pieces, Piece{Span: text.Span{Start: at, End: at + size}, ID: id}), false
	if rest != "" && rest[0] == ' ' {
		size++
	}
	return size
}

func (w *word) add(r rune, origin text.Span) {
	if emoji := r >= utf8.RuneSelf && text.IsEmoji(r); emoji != w.emoji && w.Respell != nil && !unicode.In(r, unicode.Mn, unicode.Cf) {
		w.end()
		w.emoji = emoji
	}
	switch {
	case 'a' <= r && r <= 'z':
		w.extend(r, origin)
	case unicode.IsSpace(r):
		w.end()
	case standsAlone(r):
		w.end()
		w.extend(r, origin)
		w.end()
	case unicode.Is(unicode.Cf, r): // a soft hyphen or a joiner
	case w.cased:
		w.extend(r, origin)
	case !unicode.Is(unicode.Mn, r):
		w.extend(unicode.ToLower(r), origin)
	case len(w.origins) > 0: // an accent is dropped, but stays inside its letter's span
		w.origins[len(w.origins)-1].End = origin.End
	}
}

// standsAlone reports whether BERT makes a word of this one character: a mark or a Chinese character.
func standsAlone(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || r >= 0x3400 && unicode.Is(unicode.Han, r)
}

func (w *word) extend(r rune, origin text.Span) {
	w.letters = utf8.AppendRune(w.letters, r)
	for len(w.origins) < len(w.letters) {
		w.origins = append(w.origins, origin)
	}
}

// end takes the longest piece that fits, again and again. A word that cannot be cut up is [UNK] as a whole.
func (w *word) end() {
	const longestWord = 100
	if len(w.letters) == 0 {
		return
	}
	w.respell()
	first, vocabulary := len(w.pieces), w.starts
	tooLong := utf8.RuneCount(w.letters) > longestWord
	for start, end := 0, len(w.letters); start < len(w.letters); {
		if tooLong || end == start {
			w.pieces = append(w.pieces[:first], Piece{Span: w.span(0, len(w.letters)), ID: w.unknown})
			break
		}
		if id, ok := vocabulary[string(w.letters[start:end])]; ok {
			w.pieces = append(w.pieces, Piece{Span: w.span(start, end), ID: id, Continues: start > 0})
			start, end, vocabulary = end, len(w.letters), w.continuations
		} else {
			end--
		}
	}
	w.letters, w.origins = w.letters[:0], w.origins[:0]
}

// respell swaps the letters for those of the word that they stand for. Each of its pieces spans the whole.
func (w *word) respell() {
	if w.Respell == nil || len(w.letters) < 3 {
		return
	}
	if _, known := w.starts[string(w.letters)]; known && !w.emoji {
		return
	}
	if other := w.Respell(string(w.letters)); other != "" {
		whole := w.span(0, len(w.letters))
		w.letters, w.origins = w.letters[:0], w.origins[:0]
		for _, r := range other {
			w.extend(r, whole)
		}
	}
}

func (w *word) span(start, end int) text.Span {
	return text.Span{Start: w.origins[start].Start, End: w.origins[end-1].End}
}
