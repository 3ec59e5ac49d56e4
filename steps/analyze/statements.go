package analyze

import (
	"aspectmill/internal/statements"
	"aspectmill/internal/themes"
	"aspectmill/schemas"
	"aspectmill/steps/shard"
)

// statements finds a review's statements, the text's and then the title's.
func (r *Reading) statements(row *shard.Row) (found shard.ReviewStatements, index shard.ReviewIndex) {
	index.ItemHash = schemas.HashID(row.ItemID)
	for field, sentences := range row.Sentences {
		if len(sentences) == 0 {
			continue
		}
		var sections []statements.Section
		if field == schemas.TextField {
			for _, section := range Sections(row) {
				sections = append(sections, statements.Section{Span: section.Span, Side: statements.Polarity(section.Side)})
			}
		}
		for _, s := range statements.Shipped().Find(row.Doc(field), r.shipped[field], sections...) {
			found.Statements = append(found.Statements, shard.Statement{Field: int32(field), Span: s.Span, Kind: s.Kind, Polarity: s.Polarity})
			index.Add(s.Vector, themes.NewSignature(s.In(row.Field(field))))
		}
	}
	return found, index
}
