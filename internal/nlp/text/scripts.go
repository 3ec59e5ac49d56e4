package text

import (
	"unicode"
	"unicode/utf8"
)

// Unspaced reports whether a character is of a script that puts no spaces between words. Each is a token by itself.
func Unspaced(r rune) bool {
	return r >= 'ก' && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || unstopped(r))
}

// Unspaced reports whether the token is a letter of such a script.
func (t Token) Unspaced() bool {
	first, _ := utf8.DecodeRuneInString(t.Norm)
	return Unspaced(first)
}

// unstopped is true of the scripts that also do without full stops, and put a space between clauses.
func unstopped(r rune) bool {
	return r >= 'ก' && r < 'ᠠ' && unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Capitalise returns s with its first letter in upper case, in a script that has one.
func Capitalise(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}
