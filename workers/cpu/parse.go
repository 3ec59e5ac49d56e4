package cpu

import (
	"context"

	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/reviews"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// Parse analyses a shard's reviews and applies the rules to them.
var Parse = workers.Stage[ParseArgs, ParseResult]{Name: "parse", Role: workers.CPU, Version: 1, Models: parseModels, RowForRow: true, Run: parse}

func parseModels() string { return text.Digest() + aspe.Digest() }

// ParseArgs is the input of Parse.
type ParseArgs struct {
	Reviews schemas.Rows[schemas.ShardRow]
}

// ParseResult is the output of Parse.
type ParseResult struct {
	Parses   schemas.Rows[schemas.Parse]
	Findings schemas.Rows[schemas.Findings]
}

func parse(ctx context.Context, job *workers.Job, args ParseArgs) (result ParseResult, err error) {
	rows, err := store.LoadRows(ctx, job.Store, args.Reviews)
	if err != nil {
		return result, err
	}
	parses, findings := make([]schemas.Parse, len(rows)), make([]schemas.Findings, len(rows))
	for i, row := range rows {
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
		parses[i], findings[i] = ParseReview(row.Review)
	}
	if result.Parses, err = store.SaveRows(ctx, job.Store, parses); err != nil {
		return result, err
	}
	result.Findings, err = store.SaveRows(ctx, job.Store, findings)
	return result, err
}

// ParseReview is Parse for one review.
func ParseReview(review schemas.Review) (parse schemas.Parse, findings schemas.Findings) {
	if parse.English = text.English(review.Title + "\n" + review.Text); !parse.English {
		return parse, findings
	}
	for field := range schemas.Fields {
		if field == schemas.TextField || reviews.TitleAdds(review.Title, review.Text) {
			doc := text.Analyze(review.Field(field))
			parse.Sentences[field], findings.Candidates[field] = doc.Sentences, aspe.Candidates(doc)
		}
	}
	return parse, findings
}
