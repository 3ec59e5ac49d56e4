package analyze

import (
	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
	"aspectmill/schemas"
	"aspectmill/steps/shard"
)

// sectionsOf returns the parts of a field that are on a side, such as pros and cons, in bytes. Only the text has any.
func sectionsOf(row *shard.Row, field int) (sections []aspe.Section) {
	if field != schemas.TextField || len(row.Parts) == 0 {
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
	const field = schemas.TextField
	row.Candidates[field] = aspe.WithSides(row.Doc(field), row.Candidates[field], sectionsOf(row, field), extractor)
}
