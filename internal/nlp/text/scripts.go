package text

import "unicode"

// Unspaced reports whether a character is of a script that puts no spaces between words. Each is a token by itself.
func Unspaced(r rune) bool {
	return r >= 'ก' && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || unstopped(r))
}

// unstopped is true of the scripts that also do without full stops, and put a space between clauses.
func unstopped(r rune) bool {
	return r >= 'ก' && r < 'ᠠ' && unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
