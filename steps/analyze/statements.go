package analyze

import (
	"aspectmill/internal/neural/bert"
	"aspectmill/internal/statements"
	"aspectmill/internal/themes"
	"aspectmill/schemas"
	"aspectmill/steps/shard"
)

// texts returns each document as the statement model takes it.
func (rs readings) texts(encodings []bert.Encoding) []statements.Text {
	texts := make([]statements.Text, len(encodings))
	rs.each(func(r *Reading, field, doc int) {
		texts[doc] = statements.Text{Doc: r.row.Doc(field), Encoding: encodings[doc]}
		if field == schemas.TextField {
			for _, section := range Sections(r.row) {
				texts[doc].Sections = append(texts[doc].Sections, statements.Section{Span: section.Span, Side: statements.Polarity(section.Side)})
			}
		}
	})
	return texts
}

func (rs readings) keepStatements(found [][]statements.Statement) {
	rs.each(func(r *Reading, field, doc int) { r.found[field] = found[doc] })
}

// statements returns a review's statements as they are stored, the text's and then the title's.
func (r *Reading) statements() (found shard.ReviewStatements, index shard.ReviewIndex) {
	index.ItemHash = schemas.HashID(r.row.ItemID)
	for field, all := range r.found {
		for _, s := range all {
			found.Statements = append(found.Statements, shard.Statement{Field: int32(field), Span: s.Span, Kind: s.Kind, Polarity: s.Polarity})
			index.Add(s.Vector, themes.NewSignature(s.In(r.row.Field(field))))
		}
	}
	return found, index
}
