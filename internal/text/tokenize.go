package text

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestWord is the length in bytes past which a run of letters is data, not a word.
const longestWord = 100

// class is what sort of thing a piece is.
type class uint8

const (
	word class = iota
	mark
	emoji // or an emoticon
	address
)

// gap is what comes before a piece.
type gap uint8

const (
	glued gap = iota
	space
	wrap      // the end of a long line, which may only have been wrapped
	paragraph // markup, a blank line, the end of a short line, or a wide space
)

// piece is a token with what the sentence splitter needs to know of it.
type piece struct {
	Span
	norm        string
	class       class
	gap         gap
	capitalised bool // "The", not "THE"
}

// tokenizer cuts a text into pieces, reusing its memory.
type tokenizer struct {
	plain
	source string
	pieces []piece
	lower  []byte
}

func (t *tokenizer) tokenize(source string) []piece {
	t.source, t.pieces = source, t.pieces[:0]
	t.decode(source)
	blankDebris(t.bytes)
	lineStart := 0
	for i := 0; ; {
		start, before := skipSpace(t.bytes, i, &lineStart)
		if start == len(t.bytes) {
			break
		}
		length, class := scan(t.bytes[start:], before)
		i = start + length
		switch {
		case class != word:
			t.add(start, i, class, before)
		case length <= longestWord:
			t.addWord(start, i, before)
		}
	}
	t.mendContractions()
	return t.pieces
}

// add appends the piece at bytes[start:end].
func (t *tokenizer) add(start, end int, class class, before gap) {
	span := t.span(start, end)
	t.lower = appendNorm(t.lower[:0], t.bytes[start:end])
	norm := span.In(t.source)
	if norm != string(t.lower) { // most words need no copy
		norm = string(t.lower)
	}
	first, size := utf8.DecodeRune(t.bytes[start:end])
	second, _ := utf8.DecodeRune(t.bytes[start+size : end])
	t.pieces = append(t.pieces, piece{span, norm, class, before, unicode.IsUpper(first) && !unicode.IsUpper(second)})
}

// appendNorm appends a token in lower case, with a run of one mark cut to three.
func appendNorm(norm, token []byte) []byte {
	if len(token) > 3 && !isAlphanumeric(token) && bytes.Count(token, token[:1]) == len(token) {
		token = token[:3]
	}
	for _, r := range string(token) {
		switch r {
		case '…':
			norm = append(norm, "..."...)
		case '—':
			norm = append(norm, "--"...)
		case softHyphen:
		default:
			norm = utf8.AppendRune(norm, unicode.ToLower(r))
		}
	}
	return norm
}

// skipSpace returns where the next piece starts and what comes before it.
func skipSpace(text []byte, from int, lineStart *int) (int, gap) {
	const longLine, wideSpace = 60, 4
	before, spaces := glued, 0
	for i := from; i < len(text); i++ {
		switch text[i] {
		case 0:
		case ' ':
			before = max(before, space)
			if spaces++; spaces >= wideSpace {
				before = paragraph
			}
		case '\n', hardBreak:
			before = max(before, wrap)
			if text[i] == hardBreak || i-*lineStart < longLine {
				before = paragraph
			}
			*lineStart = i
		default:
			r, size := utf8.DecodeRune(text[i:])
			if !isModifier(r) {
				return i, before
			}
			i += size - 1
		}
	}
	return len(text), before
}

// scan returns the length and class of the piece that starts text.
func scan(text []byte, before gap) (int, class) {
	if isAlphanumeric(text) {
		length := scanWord(text)
		if n := scanAddress(text, length); n > 0 {
			return n, address
		}
		return length, word
	}
	if n := scanEmoticon(text, before); n > 0 {
		return n, emoji
	}
	first, size := utf8.DecodeRune(text)
	switch {
	case first == '\'' && before != glued && isClitic(text[1:][:prefixLength(text[1:], unicode.IsLetter)]):
		return 1 + prefixLength(text[1:], unicode.IsLetter), word // already tokenized: "it 's"
	case first == '.' && before != glued && len(text) > 1 && isDigit(text[1]):
		return 1 + scanWord(text[1:]), word // ".73mm"
	case isEmoji(first):
		return prefixLength(text, func(r rune) bool { return isEmoji(r) || isModifier(r) }), emoji
	case first == '!' || first == '?':
		return prefixLength(text, func(r rune) bool { return r == '!' || r == '?' }), mark
	case strings.ContainsRune(`"()[]{}`, first):
		return size, mark
	}
	return prefixLength(text, func(r rune) bool { return r == first }), mark
}

// slashed are the abbreviations that contain a slash, longest first.
var slashed = []string{"w/out", "w/o", "w/", "b/c", "a/c", "n/a", "i/o"}

// scanWord returns the length of the word or number that starts text.
func scanWord(text []byte) int {
	if len(text) > 1 && text[1] == '/' {
		for _, s := range slashed {
			if hasPrefixFold(text, s) && (s == "w/" || !isAlphanumeric(text[len(s):])) {
				return len(s)
			}
		}
	}
	if n := scanInitials(text); n > 0 {
		return n
	}
	end := prefixLength(text, isWordRune)
	for end+1 < len(text) && joins(text, end) {
		end += 1 + prefixLength(text[end+1:], isWordRune)
	}
	return end
}

// joins reports whether the mark at text[i] lies inside a word: "well-made", "isn't", "3.5", "AT&T".
func joins(text []byte, i int) bool {
	switch text[i] {
	case '-', '\'':
		return isAlphanumeric(text[i+1:])
	case '.', ',', ':', '/':
		return isDigit(text[i-1]) && isDigit(text[i+1])
	case '&':
		return i <= 2 && isAlphanumeric(text[i+1:]) && (i+2 == len(text) || !isAlphanumeric(text[i+2:]))
	}
	return false
}

// scanInitials returns the length of "U.S." or "e.g" at the start of text, or 0.
func scanInitials(text []byte) int {
	n := 0
	for n+1 < len(text) && isLetter(text[n]) && text[n+1] == '.' {
		n += 2
	}
	if n > 0 && n < len(text) && isLetter(text[n]) && !isAlphanumeric(text[n+1:]) {
		n++
	}
	if n < 3 {
		return 0
	}
	return n
}

var domains = []string{".com", ".net", ".org", ".edu", ".gov", ".co.uk"}

// scanAddress returns the length of the web or e-mail address that starts text, or 0.
// It is given the length of the first word.
func scanAddress(text []byte, first int) int {
	rest := text[first:]
	if len(rest) < 2 || rest[0] == ' ' || rest[1] == ' ' {
		return 0
	}
	found := hasPrefixFold(text, "http://") || hasPrefixFold(text, "https://") || hasPrefixFold(text, "www.")
	if !found {
		host := first
		if rest[0] == '@' && isAlphanumeric(rest[1:]) {
			host += 1 + scanWord(rest[1:])
		}
		for _, domain := range domains {
			if end := host + len(domain); hasPrefixFold(text[host:], domain) && !isAlphanumeric(text[end:]) {
				if end == len(text) || text[end] != '/' {
					return end
				}
				found = true
			}
		}
	}
	if !found {
		return 0
	}
	end := prefixLength(text, func(r rune) bool { return r > ' ' && r < utf8.RuneSelf && !strings.ContainsRune(`"<>()[]`, r) })
	return max(first, len(bytes.TrimRight(text[:end], ".,;:!?'")))
}

// scanEmoticon returns the length of a ":-)" or "<3" at the start of text, or 0.
func scanEmoticon(text []byte, before gap) int {
	n := 1
	switch {
	case bytes.HasPrefix(text, []byte("<3")):
		n = 2
	case text[0] == ':' || text[0] == ';' || text[0] == '=':
		if len(text) > 2 && text[1] == '-' {
			n++
		}
		if n == len(text) || !strings.ContainsRune(")(DP/", rune(text[n])) || text[n] == '/' && before == glued {
			return 0
		}
		mouth := rune(text[n])
		n += prefixLength(text[n:], func(r rune) bool { return r == mouth })
		if mouth == ')' {
			return n
		}
	default:
		return 0
	}
	if isAlphanumeric(text[n:]) { // "Pros:Durable", "<30"
		return 0
	}
	return n
}

// prefixLength returns the length of the longest prefix of text whose characters all pass.
func prefixLength(text []byte, pass func(rune) bool) int {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		if !pass(r) {
			return i
		}
		i += size
	}
	return len(text)
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], []byte(prefix))
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// isAlphanumeric reports whether text starts with a letter or a digit.
func isAlphanumeric(text []byte) bool {
	r, _ := utf8.DecodeRune(text)
	return unicode.IsLetter(r) || unicode.IsNumber(r)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isLetter(byte(r)) || isDigit(byte(r))
	}
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || r == softHyphen
}

// isEmoji takes in the blocks of pictographs whole, so that new emoji count too.
func isEmoji(r rune) bool {
	return 0x1f000 <= r && r <= 0x1faff || 0x2600 <= r && r <= 0x27bf || 0x2b00 <= r && r <= 0x2bff
}

// isModifier reports whether a character only changes the look of its neighbours.
func isModifier(r rune) bool {
	return r >= softHyphen && (r == softHyphen || r == zeroWidthJoiner || unicode.IsMark(r))
}
