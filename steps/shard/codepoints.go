package shard

import (
	"unicode/utf8"

	"aspectmill/schemas"
)

// CodePoints turns the byte offsets used inside into the code-point offsets of the tables. It
// counts from the offset asked for last, so a walk through a long text stays linear.
type CodePoints struct {
	Text string

	bytes, points int32
}

// At returns the number of code points before a byte.
func (c *CodePoints) At(offset int32) int32 {
	if offset >= c.bytes {
		c.points += int32(utf8.RuneCountInString(c.Text[c.bytes:offset]))
	} else {
		c.points -= int32(utf8.RuneCountInString(c.Text[offset:c.bytes]))
	}
	c.bytes = offset
	return c.points
}

// Offsets returns a converter for each of the review's fields.
func (r *Row) Offsets() *[schemas.Fields]CodePoints {
	return &[schemas.Fields]CodePoints{schemas.TextField: {Text: r.Text}, schemas.TitleField: {Text: r.Title}}
}
