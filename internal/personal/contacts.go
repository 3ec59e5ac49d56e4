package personal

import (
	"regexp"
	"slices"
	"strings"

	"aspectmill/internal/nlp/text"
)

var (
	contact = regexp.MustCompile(`(?i)` +
		`((?:[\pL\pN]+ dot )*[\pL\pN._%+'-]+(?:(?:@|＠|&#0*64;|&#x0*40;|&commat;| ?[(\[]at[)\]] ?)[\pL\pN-]+(?:(?:\.| ?[(\[]dot[)\]] ?)[\pL\pN-]+)+| @ [\pL\pN-]+(?:\.\pL{2,})+| at [\pL\pN-]+ dot (?:com|net|org)\b))` +
		`|\b1-8\d\d-[a-z0-9]{2,7}(?:-[a-z0-9]{2,5})?\b` + // 1-800-FLOWERS
		`|(?:\(\+?\d+\)|\+?\d)(?:(?:[\s\p{Zs}]?[-./‐‑–][\s\p{Zs}]?|[\s\p{Zs}]|&nbsp;)?(?:\d|\(\d+\)))+`)
	// figure matches the runs of digits that are something else: a date, years, a range or an amount.
	figure = regexp.MustCompile(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|(19|20)\d\d ?[-/–] ?(19|20)\d\d|\d+00? ?[-–] ?\d+00|\d+\.\d\d? ?[-–/] ?\d+\.\d\d?|\d+\.\d\d)$`)

	link = regexp.MustCompile(`(?:(?i:\b[a-z]{3,5}://|\bwww\.)|\b(?:[\w-]+\.)+[a-z]{2,}[/?])[^\s<>"]*[^\s<>".,;:!?)]` +
		`|\b(?:[\w-]+\.)+(?:(?i:com|org|edu|gov)|net|info|biz|io|ly|app|dev|xyz|shop|store|blog|example|co|uk|ca|au|nz|de|fr|es|nl|eu|ru|cn|jp|br)\b` +
		`|\b[\w-]+ [(\[]?dot[)\]]? (?:com|net|org)\b`)
)

// The digits that a phone number has.
const fewestDigits, mostDigits = 7, 15

func contacts(s string) (found Details) {
	if !mayHoldContact(s) {
		return nil
	}
	for _, match := range contact.FindAllStringSubmatchIndex(s, -1) {
		span := text.Span{Start: int32(match[0]), End: int32(match[1])}
		switch written := span.In(s); {
		case match[2] >= 0:
			found = append(found, Detail{span, Email})
		case countDigits(written) > mostDigits:
			found = append(found, Detail{span, Number})
		case isPhoneNumber(written):
			found = append(found, Detail{span, Phone})
		}
	}
	return found
}

// mayHoldContact is far quicker than the expression, and rules out nearly every text.
func mayHoldContact(s string) bool {
	lower := strings.ToLower(s)
	signs := []string{"@", "＠", "64;", "40;", "&commat;", "at)", "at]", " dot ", "1-8"}
	return countDigits(s) >= fewestDigits || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
}

func isPhoneNumber(s string) bool {
	return (countDigits(s) >= fewestDigits || strings.HasPrefix(s, "1-8") && len(s) >= 12) && !figure.MatchString(s)
}

func links(s string) Details {
	if !mayHoldLink(s) {
		return nil
	}
	return matches(link, s, Link)
}

func mayHoldLink(s string) bool {
	for i := 1; i < len(s); i++ {
		if s[i-1] == '.' && inWord(rune(s[i])) {
			return true
		}
	}
	return strings.Contains(s, "://") || strings.Contains(s, "dot")
}
