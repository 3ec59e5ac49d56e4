package personal

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"aspectmill/internal/nlp/text"
)

// inAnyScript runs a search on a copy of s that the patterns can read: all its digits and wide forms are ASCII, and a
// space parts them from a script that has none. The details come back with their places in s.
func inAnyScript(s string, search func(string) Details) Details {
	if !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxLatin1 && (narrow(r) != r || text.Unspaced(r)) }) {
		return search(s)
	}
	var plain []byte
	var places []int32 // of each byte of plain
	unspaced := false
	for at, r := range s {
		if r = narrow(r); unspaced != text.Unspaced(r) && at > 0 {
			plain = append(plain, ' ')
		}
		for plain, unspaced = utf8.AppendRune(plain, r), text.Unspaced(r); len(places) < len(plain); {
			places = append(places, int32(at))
		}
	}
	found, places := search(string(plain)), append(places, int32(len(s)))
	for i, d := range found {
		found[i].Span = text.Span{Start: places[d.Start], End: places[d.End]}
	}
	return found
}

func narrow(r rune) rune {
	if r > unicode.MaxASCII && unicode.IsDigit(r) {
		zero := r
		for unicode.IsDigit(zero - 1) { // Unicode keeps each script's digits in a run from zero
			zero--
		}
		return '0' + (r-zero)%10
	}
	if form := width.LookupRune(r); form.Kind() == width.EastAsianFullwidth && form.Narrow() != 0 {
		return form.Narrow()
	}
	return r
}

var (
	// titled matches a name by the title or the words beside it, in the scripts that have no capitals.
	titled = regexp.MustCompile(`\p{Han}{1,3}(?:先生|女士|小姐)|(?:我叫|名字[是叫]|名叫|名前は)\p{Han}{2,4}|\p{Han}{2,5}(?:さん|様|氏|と申します)|\p{Hangul}{3} ?(?:씨|님)` +
		`|(?:اسمي|اسمه|اسمها|السيدة?|الأستاذة?)(?: \p{Arabic}+){1,3}|(?:श्री|श्रीमती|मेरा नाम)(?: \p{Devanagari}+){1,2}`)
	// roles take a title too, and are no one's name.
	roles = regexp.MustCompile(`(?:店員|業者|店長|女将|従業員|店主|販売者|出品者|お客|皆|仕|前台|服务员|客服)(?:さん|様|小姐)$`)
	// house matches a street's name with a number, in Chinese, Japanese and Korean.
	house = regexp.MustCompile(`\p{Han}{1,8}[路街道巷弄] \d+ [号號]|\p{Han}{1,8} \d+(?: 丁目| 番地|-\d+-\d+)|〒 ?\d{3}-?\d{4}|\p{Hangul}+(?:로|길) \d+(?:-\d+|번길| *,)`)
	// handle matches an account on a messenger.
	handle = regexp.MustCompile(`(?i)(?:微信号?|\b(?:wechat|vx|qq|line|kakao) ?(?:id|号))[ :是]*[a-z0-9][\w-]{4,}`)
)

// uncased finds names, addresses and accounts in the scripts that have no capitals to go by.
func uncased(s string) (found Details) {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= '؀' && unicode.IsLetter(r) }) {
		return nil
	}
	for _, name := range matches(titled, s, Name) {
		if !roles.MatchString(name.In(s)) {
			found = append(found, name)
		}
	}
	return slices.Concat(found, matches(house, s, Address), matches(handle, s, Number))
}

// isOtherAlphabet is true of a word in Cyrillic or Greek, where two capitals in a row are nearly always a name.
func isOtherAlphabet(w word) bool {
	first, _ := utf8.DecodeRuneInString(w.lower)
	return unicode.In(first, unicode.Cyrillic, unicode.Greek)
}
