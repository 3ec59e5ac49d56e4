package results

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"

	"aspectmill/internal/nlp/word2vec"
	"aspectmill/internal/testbed/gold"
	"aspectmill/schemas"
)

// ExportVectors writes the run's word vectors in word2vec's text format.
func (r *Run) ExportVectors(ctx context.Context, w io.Writer) error {
	file, err := r.File(ctx, schemas.VectorsKey)
	if errors.Is(err, fs.ErrNotExist) {
		return schemas.InputError{Err: errors.New("the latest run has no word vectors; run it with the categories step")}
	} else if err != nil {
		return err
	}
	vectors, err := word2vec.ReadBinary(file)
	if err != nil {
		return err
	}
	return vectors.WriteText(w)
}

// CategoryEvaluation is how well a run sorted some labelled reviews.
type CategoryEvaluation struct {
	All gold.CategoryScores `json:"all"`
	// OutsideSample leaves out the reviews that the default method learnt from.
	OutsideSample gold.CategoryScores `json:"outside_sample"`
}

// EvaluateCategories scores the run against each review's labelled category. A review of several sentences takes
// the category of its highest-scoring one.
func (r *Run) EvaluateCategories(ctx context.Context, labelled map[string]string) (CategoryEvaluation, error) {
	predicted, best, outside := map[string]string{}, map[string]float32{}, maps.Clone(labelled)
	err := EachRow(ctx, r, schemas.Categories, func(s schemas.SentenceCategory) {
		if score, seen := best[s.ReviewID]; labelled[s.ReviewID] != "" && (!seen || s.Score > score) {
			predicted[s.ReviewID], best[s.ReviewID] = s.Category, s.Score
		}
		if s.InSample {
			delete(outside, s.ReviewID)
		}
	})
	if err != nil {
		return CategoryEvaluation{}, err
	}
	if len(predicted) == 0 {
		return CategoryEvaluation{}, schemas.InputError{Err: errors.New("the run sorted none of the labelled reviews; run the categories step on the labelled file itself")}
	}
	return CategoryEvaluation{gold.ScoreCategories(labelled, predicted), gold.ScoreCategories(outside, predicted)}, nil
}
