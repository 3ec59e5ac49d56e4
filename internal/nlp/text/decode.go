package text

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// hardBreak stands in plain text for markup that ends a sentence.
const hardBreak = '\f'

// plain is a text made fit to tokenize: valid UTF-8, with entities decoded, one spelling of each
// quote and space, and markup blanked out.
type plain struct {
	bytes  []byte
	origin []int32 // where in the source each byte's character starts; then the source's length
}

func (p *plain) decode(source string) {
	p.bytes, p.origin = p.bytes[:0], p.origin[:0]
	for i := 0; i < len(source); {
		if c := source[i]; ' ' <= c && c <= '~' && c != '&' && c != '`' {
			p.bytes, p.origin = append(p.bytes, c), append(p.origin, int32(i))
			i++
			continue
		}
		r, size := decodeCharacter(source[i:])
		p.bytes = utf8.AppendRune(p.bytes, fold(r))
		for len(p.origin) < len(p.bytes) {
			p.origin = append(p.origin, int32(i))
		}
		i += size
	}
	p.origin = append(p.origin, int32(len(source)))
}

// span returns the part of the source that bytes[start:end] came from.
func (p *plain) span(start, end int) Span { return Span{p.origin[start], p.origin[end]} }

// misread holds marks whose UTF-8 was once decoded as Windows-1252, less their common "â€".
var misread = map[rune]rune{'™': '\'', '˜': '\'', 'œ': '"', '\u009d': '"', '“': '—', '”': '—', '¦': '…'}

// Character returns the plain form of the first character of s, and its length there.
// It decodes an entity, mends a misread mark, and straightens a curly quote.
func Character(s string) (rune, int) {
	r, size := decodeCharacter(s)
	return fold(r), size
}

// decodeCharacter returns the first character of s, however it is written, and its length there.
func decodeCharacter(s string) (rune, int) {
	if s[0] == '&' {
		return decodeEntity(s)
	}
	if rest, ok := strings.CutPrefix(s, "â€"); ok {
		if r, size := utf8.DecodeRuneInString(rest); misread[r] != 0 {
			return misread[r], len("â€") + size
		}
	}
	if s[0] == 0x92 { // Windows-1252's apostrophe, which is not valid UTF-8
		return '\'', 1
	}
	return utf8.DecodeRuneInString(s)
}

func decodeEntity(s string) (rune, int) {
	const longestEntity = 16
	s = s[:min(len(s), longestEntity)]
	// Text that was escaped twice has "&amp;quot;".
	for _, escape := range [...]string{"&amp;", "&"} {
		rest, escaped := strings.CutPrefix(s, escape)
		if name, _, closed := strings.Cut(rest, ";"); escaped && closed {
			decoded := html.UnescapeString("&" + name + ";")
			if r, size := utf8.DecodeRuneInString(decoded); size == len(decoded) {
				return r, len(escape) + len(name) + 1
			}
		}
	}
	return '&', 1
}

// lookalikes maps typographic marks to plain ones. The Chinese characters are what "n’t", "’s"
// and the like become when UTF-8 is decoded as GBK; left alone, they would hide negations.
var lookalikes = map[rune]rune{
	'‘': '\'', '’': '\'', '´': '\'', '`': '\'', 'ʼ': '\'', '′': '\'',
	'“': '"', '”': '"', '„': '"', '«': '"', '»': '"', '″': '"',
	'‐': '-', '‑': '-', '−': '-', '–': '—', '―': '—',
	'！': '!', '？': '?', '，': ',', '。': '.', '、': ',', '；': ';', '．': '.', '｡': '.', '（': '(', '）': ')',
	'،': ',', '؛': ';', '؟': '?', '۔': '.', '।': '.', '॥': '.', '։': '.', '።': '.', '។': '.', '။': '.',
	'鈥': '\'', '麓': '\'', '檛': 't', '檚': 's', '檝': 'v', '檙': 'r', '檓': 'm', '檇': 'd', '檒': 'l',
	'\n': '\n', '\u2028': '\n', '\u2029': hardBreak, '\f': hardBreak,
}

const (
	softHyphen      = '\u00ad'
	zeroWidthJoiner = '\u200d'
)

func fold(r rune) rune {
	if plain, ok := lookalikes[r]; ok {
		return plain
	}
	invisible := !unicode.IsPrint(r) && r != softHyphen && r != zeroWidthJoiner && !IsEmoji(r)
	if invisible || r == utf8.RuneError {
		return ' '
	}
	return r
}
