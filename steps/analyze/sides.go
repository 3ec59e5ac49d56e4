package analyze

import (
	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
	"aspectmill/schemas"
	"aspectmill/steps/shard"
)

// Sections returns the parts of a review's text that are on a side, such as its pros and its cons, in bytes.
func Sections(row *shard.Row) (sections []aspe.Section) {
	if len(row.Parts) == 0 {
		return nil
	}
	var offsets []int32 // of each code point, and of the end
	for offset := range row.Text + " " {
		offsets = append(offsets, int32(offset))
	}
	for _, part := range row.Parts {
		if part.Side != "" {
			sections = append(sections, aspe.Section{Span: text.Span{Start: offsets[part.Start], End: offsets[part.End]}, Side: aspe.Polarity(part.Side)})
		}
	}
	return sections
}

// takeSides adjusts the candidates in each such part to its side.
func takeSides(row *shard.Row, extractor aspe.Extractor) {
	row.Candidates[schemas.TextField] = aspe.WithSides(row.Doc(schemas.TextField), row.Candidates[schemas.TextField], Sections(row), extractor)
}
