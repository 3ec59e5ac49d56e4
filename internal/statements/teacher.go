package statements

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/hub"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/tagger"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/statements/labels"
)

// teachers are the two BERTs that training reads: the sentence encoder that it imitates, and the shipped tagger.
type teachers struct {
	encoder *bert.Encoder
	tagger  *tagger.Tagger
	cache   string
}

func openTeachers(ctx context.Context, rt *onnx.Runtime, cache string, multilingual bool) (*teachers, error) {
	name, weights := hub.Default, []byte(nil)
	if multilingual {
		name, weights = hub.Multilingual, tagger.Multilingual
	}
	encoder, err := bert.NewEncoder(ctx, rt, bert.Options{Name: name, Int8: true})
	if err != nil {
		return nil, err
	}
	shipped, err := tagger.Open(ctx, rt, tagger.Options{Weights: weights})
	if err != nil {
		return nil, errors.Join(err, encoder.Close())
	}
	return &teachers{encoder, shipped, cache}, nil
}

func (t *teachers) close() error { return errors.Join(t.encoder.Close(), t.tagger.Close()) }

// embed returns the sentence encoder's vector for each text.
func (t *teachers) embed(ctx context.Context, texts []string) ([][]float32, error) {
	return t.remember(ctx, "sentences-"+t.encoder.Digest, texts, func(missing []int) ([][]float32, error) {
		return t.encoder.Embed(ctx, bert.Pick(texts, missing))
	})
}

// tokens returns the tagger's vectors for each labelled clause, read within its review.
func (t *teachers) tokens(ctx context.Context, labelled []labels.Clause) ([][]float32, error) {
	keys := make([]string, len(labelled))
	for i, clause := range labelled {
		keys[i] = fmt.Sprint(clause.Span, clause.Review)
	}
	return t.remember(ctx, "tokens-"+t.tagger.Digest, keys, func(missing []int) (rows [][]float32, err error) {
		var docs []text.Doc
		docOf := map[string]int{}
		for _, clause := range bert.Pick(labelled, missing) {
			if _, seen := docOf[clause.Review]; !seen {
				docOf[clause.Review], docs = len(docs), append(docs, text.Segment(clause.Review))
			}
		}
		_, encodings, err := t.tagger.Encode(ctx, docs)
		for _, clause := range bert.Pick(labelled, missing) {
			rows = append(rows, slices.Clone(tokensIn(encodings[docOf[clause.Review]], clause.Span)))
		}
		return rows, err
	})
}

func (t *teachers) remember(ctx context.Context, name string, keys []string, compute func([]int) ([][]float32, error)) ([][]float32, error) {
	m, err := openMemo(filepath.Join(t.cache, name))
	if err != nil {
		return nil, err
	}
	rows, err := m.get(keys, func(missing []int) ([][]float32, error) {
		slog.DebugContext(ctx, "asking a teacher", "at", missing[0], "of", len(keys))
		return compute(missing)
	})
	return rows, errors.Join(err, m.file.Close())
}
