package text

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scan returns the length and class of the piece that starts text.
func scan(text []byte, before gap) (int, class) {
	if first, size := utf8.DecodeRune(text); Unspaced(first) {
		return size + prefixLength(text[size:], unicode.IsMark), word
	}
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
	case IsEmoji(first):
		return prefixLength(text, func(r rune) bool { return IsEmoji(r) || isModifier(r) }), emoji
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

// isAlphanumeric reports whether text starts with a letter or a digit of a script with spaces.
func isAlphanumeric(text []byte) bool {
	r, _ := utf8.DecodeRune(text)
	return (unicode.IsLetter(r) || unicode.IsNumber(r)) && !Unspaced(r)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isLetter(byte(r)) || isDigit(byte(r))
	}
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !Unspaced(r) || r == softHyphen
}

// IsEmoji takes in the blocks of pictographs whole, so that new emoji count too.
func IsEmoji(r rune) bool {
	return 0x1f000 <= r && r <= 0x1faff || 0x2600 <= r && r <= 0x27bf || 0x2b00 <= r && r <= 0x2bff
}

// isModifier reports whether a character only changes the look of its neighbours.
func isModifier(r rune) bool {
	return r >= softHyphen && (r == softHyphen || r == zeroWidthJoiner || unicode.IsMark(r))
}
