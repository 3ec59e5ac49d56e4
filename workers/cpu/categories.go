package cpu

import (
	"context"
	"slices"
	"strings"

	"aspectmill/internal/aspe"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/workers"
)

// The stages that settle the categories and fit their table. The last two serve the paper's method;
// package gpu has the default method's, which add an encoder.
var (
	// Survey draws a sample of the corpus.
	Survey = workers.Stage[SurveyArgs, schemas.Value[schemas.Survey]]{Name: "survey", Role: workers.CPU, Version: 1, Run: survey}
	// ChoosePaper finds or widens categories by word vectors alone.
	ChoosePaper = workers.Stage[ChooseArgs, []suaex.Category]{Name: "choose-paper", Role: workers.CPU, Version: 1,
		Run: func(ctx context.Context, job *workers.Job, args ChooseArgs) ([]suaex.Category, error) {
			return Choose(ctx, job, args, nil)
		},
	}
	// Similarities fits the table of SUAEx as published.
	Similarities = workers.Stage[TableArgs, TableResult]{Name: "similarities", Role: workers.CPU, Version: 1, Run: similarities}
)

// SurveyArgs is the input of Survey.
type SurveyArgs struct {
	Shards    []schemas.Shard
	Sentences int // how many to take as examples
}

const (
	surveyWords       = 300_000 // the vocabulary is counted on this many words, or on the examples if they have more
	examplesPerReview = 30      // so that no long review fills the sample
	exampleBytes      = 300     // a longer sentence is seldom on one topic, and costs the encoder most
)

func survey(ctx context.Context, job *workers.Job, args SurveyArgs) (schemas.Value[schemas.Survey], error) {
	const wordsPerSentence = 20 // generously
	reviews, err := workers.Sample(ctx, job, args.Shards, max(surveyWords, wordsPerSentence*args.Sentences), surveyReview)
	if err != nil {
		return "", err
	}
	all := schemas.Survey{Vocabulary: suaex.Vocabulary{}}
	for _, review := range reviews {
		all.Vocabulary.Merge(review.Vocabulary)
		if len(all.Examples) < args.Sentences {
			all.Examples, all.Reviews = append(all.Examples, review.Examples...), append(all.Reviews, review.Reviews...)
		}
	}
	return store.SaveValue(ctx, job.Store, all)
}

// surveyReview copies what it takes, so that the sample holds on to nothing of the shard.
func surveyReview(row *workers.Row) (review schemas.Survey, words int) {
	if row.Copy {
		return review, 0
	}
	review.Vocabulary, review.Reviews = suaex.VocabularyOf(slices.Concat(row.Sentences[:]...)), []uint64{workers.Hash(row.ReviewID)}
	for field, sentences := range row.Sentences {
		for _, sentence := range sentences {
			for i, token := range sentence.Tokens {
				sentence.Tokens[i].Lemma = strings.Clone(token.Lemma)
			}
			example := suaex.Example{Text: strings.Clone(sentence.In(row.Field(field))), Words: suaex.Words(sentence)}
			words += len(example.Words)
			if len(example.Words) > 0 && len(example.Text) <= exampleBytes && len(review.Examples) < examplesPerReview {
				review.Examples = append(review.Examples, example)
			}
		}
	}
	return review, words
}

// DomainArgs names what is known of the corpus's language.
type DomainArgs struct {
	Survey  schemas.Value[schemas.Survey]
	Vectors schemas.Blob
	Encoder schemas.Model `json:",omitempty"` // for the gpu stages
}

// Load reads the survey and the vectors.
func (a DomainArgs) Load(ctx context.Context, job *workers.Job) (domain suaex.Domain, sample schemas.Survey, err error) {
	if sample, err = store.LoadValue(ctx, job.Store, a.Survey); err != nil {
		return domain, sample, err
	}
	domain.Vocabulary = sample.Vocabulary
	domain.Vectors, err = loadVectors(ctx, job.Store, a.Vectors)
	return domain, sample, err
}

// ChooseArgs is the input of a stage that chooses reference words.
type ChooseArgs struct {
	DomainArgs
	Given   []suaex.Category          // to be widened; with none, categories are found
	Aspects schemas.Value[aspe.Model] // to find them among; with none, the corpus's nouns serve
}

// Choose widens the given categories, or finds some. embed may be nil.
func Choose(ctx context.Context, job *workers.Job, args ChooseArgs, embed suaex.Embed) ([]suaex.Category, error) {
	domain, _, err := args.Load(ctx, job)
	if err != nil {
		return nil, err
	}
	if len(args.Given) > 0 {
		return suaex.Widen(ctx, domain, args.Given, embed)
	}
	model, err := store.LoadValue(ctx, job.Store, args.Aspects)
	if err != nil {
		return nil, err
	}
	var aspects []suaex.Aspect
	for _, aspect := range model.Aspects {
		if aspect.Name != aspe.ItemTok {
			aspects = append(aspects, suaex.Aspect{Name: aspect.Name, Mentions: int(aspect.Mentions)})
		}
	}
	return suaex.Discover(ctx, domain, aspects, embed)
}

// TableArgs is the input of a stage that fits the category table.
type TableArgs struct {
	DomainArgs
	Categories []suaex.Category
	Settings   suaex.Settings
}

// TableResult is the output of such a stage.
type TableResult struct {
	Model    schemas.Value[schemas.CategoryModel]
	Warnings []string
}

func similarities(ctx context.Context, job *workers.Job, args TableArgs) (result TableResult, err error) {
	domain, _, err := args.Load(ctx, job)
	if err != nil {
		return result, err
	}
	result.Warnings = domain.MissingReferences(args.Categories)
	result.Model, err = store.SaveValue(ctx, job.Store, schemas.CategoryModel{Table: suaex.FitPaper(domain, args.Categories, args.Settings)})
	return result, err
}
