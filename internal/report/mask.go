package report

import (
	"regexp"
	"slices"
	"strings"

	"aspectmill/internal/nlp/text"
)

// longestSecret is how many bytes of an address may lie outside a quote that shows the rest.
const longestSecret = 96

// secret is an e-mail address or a phone number in a review, and what is shown instead.
type secret struct {
	text.Span
	label string
}

var (
	contact = regexp.MustCompile(`(?i)` +
		`([\pL\pN._%+'-]+(?:(?:@|＠|&#0*64;|&#x0*40;|&commat;| ?[(\[]at[)\]] ?)[\pL\pN-]+(?:(?:\.| ?[(\[]dot[)\]] ?)[\pL\pN-]+)+| @ [\pL\pN-]+(?:\.\pL{2,})+| at [\pL\pN-]+ dot (?:com|net|org)\b))` +
		`|\b1-8\d\d-[a-z0-9]{2,7}(?:-[a-z0-9]{2,5})?\b` + // 1-800-FLOWERS
		`|(?:\(\+?\d+\)|\+?\d)(?:(?:[\s\p{Zs}]?[-./‐‑–][\s\p{Zs}]?|[\s\p{Zs}]|&nbsp;)?(?:\d|\(\d+\)))+`)
	// figure matches the runs of digits that are something else: a date, years, a range or an amount.
	figure = regexp.MustCompile(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|(19|20)\d\d ?[-/–] ?(19|20)\d\d|\d+00? ?[-–] ?\d+00|\d+\.\d\d? ?[-–/] ?\d+\.\d\d?|\d+\.\d\d)$`)
)

// secretsNear finds the secrets that touch a window, including those that it cuts in two.
func secretsNear(review string, window text.Span) []secret {
	from := max(0, window.Start-longestSecret)
	near := review[from:min(len(review), int(window.End)+longestSecret)]
	if !mayHoldContact(near) {
		return nil
	}
	var secrets []secret
	for _, match := range contact.FindAllStringSubmatchIndex(near, -1) {
		span := text.Span{Start: from + int32(match[0]), End: from + int32(match[1])}
		if match[2] >= 0 {
			secrets = append(secrets, secret{span, "[e-mail]"})
		} else if isPhoneNumber(span.In(review)) {
			secrets = append(secrets, secret{span, "[phone]"})
		}
	}
	return secrets
}

// mayHoldContact is far quicker than the expression, and rules out nearly every text.
func mayHoldContact(s string) bool {
	lower := strings.ToLower(s)
	signs := []string{"@", "＠", "64;", "40;", "&commat;", "at)", "at]", " dot ", "1-8"}
	return countDigits(s) >= phoneDigits || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
}

const phoneDigits = 7 // at least

func isPhoneNumber(s string) bool {
	return (countDigits(s) >= phoneDigits || strings.HasPrefix(s, "1-8") && len(s) >= 12) && !figure.MatchString(s)
}

func countDigits(s string) (digits int) {
	for i := range len(s) {
		if s[i] >= '0' && s[i] <= '9' {
			digits++
		}
	}
	return digits
}

// masked returns a span of a review, with labels in place of its secrets.
func masked(review string, span text.Span, secrets []secret) string {
	var out strings.Builder
	for _, s := range secrets {
		if s.Overlaps(span) && !span.Empty() {
			out.WriteString(review[span.Start:max(span.Start, s.Start)] + s.label)
			span.Start = min(s.End, span.End)
		}
	}
	return out.String() + span.In(review)
}

// Mask returns s with labels in place of its e-mail addresses and phone numbers.
func Mask(s string) string {
	all := text.Span{End: int32(len(s))}
	return masked(s, all, secretsNear(s, all))
}
