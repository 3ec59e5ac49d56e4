package analyze

import (
	"aspectmill/internal/neural/bert"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/statements"
	"aspectmill/internal/themes"
	"aspectmill/schemas"
	"aspectmill/steps/shard"
)

// texts returns each document as the statement model takes it.
func (rs readings) texts(encodings []bert.Encoding) []statements.Text {
	texts := make([]statements.Text, len(encodings))
	rs.each(func(r *Reading, field, doc int) {
		texts[doc] = statementText(r.row, field, r.row.Doc(field), encodings[doc])
	})
	return texts
}

func statementText(row *shard.Row, field int, doc text.Doc, encoding bert.Encoding) statements.Text {
	t := statements.Text{Doc: doc, Encoding: encoding}
	for _, section := range sectionsOf(row, field) {
		t.Sections = append(t.Sections, statements.Section{Span: section.Span, Side: statements.Polarity(section.Side)})
	}
	return t
}

func (rs readings) keepStatements(found [][]statements.Statement) {
	rs.each(func(r *Reading, field, doc int) { r.found[field] = found[doc] })
}

// statements returns a review's statements as they are stored, the text's and then the title's.
func (r *Reading) statements() (found shard.ReviewStatements, index shard.ReviewIndex) {
	index.ItemHash = schemas.HashID(r.row.ItemID)
	for field, all := range r.found {
		for _, s := range all {
			addStatement(&found, &index, field, r.row.Field(field), s, false)
		}
	}
	return found, index
}

func addStatement(found *shard.ReviewStatements, index *shard.ReviewIndex, field int, source string, s statements.Statement, foreign bool) {
	found.Statements = append(found.Statements, shard.Statement{Field: int32(field), Span: s.Span, Kind: s.Kind, Polarity: s.Polarity, Foreign: foreign})
	index.Add(s.Vector, themes.NewSignature(s.In(source)))
}
