package ingest

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"aspectmill/internal/nlp/word2vec"
	"aspectmill/internal/platform/columnar"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

// A kept model outlives the reviews that it was fitted on, and may list a word that only erased ones used, such as
// the name that someone signed with. Such a model must go. The others stay, so that most erasures refit nothing.

// eachWord visits a text's words, folded enough to match their lemmas.
func eachWord(text string, visit func(word string)) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word = strings.TrimRight(strings.ToLower(word), "es"); word != "" {
			visit(word)
		}
	}
}

// wordsOf returns the words of some stored rows, which are in order.
func (s *shardSet) wordsOf(ctx context.Context, rows []int64) (words map[string]bool, err error) {
	words = map[string]bool{}
	var in *shard
	var reviews []schemas.ShardRow
	for _, row := range rows {
		if holder := s.shards[s.shardOf(row)]; holder != in {
			in = holder
			if reviews, err = store.LoadRows(ctx, s.writes.store, in.Reviews); err != nil {
				return nil, err
			}
		}
		review := reviews[row-in.first]
		eachWord(review.Title+" "+review.Text, func(word string) { words[strings.Clone(word)] = true })
	}
	return words, nil
}

// DropModelsOfErased deletes the kept models that know a word which left the corpus with this run's erasures.
func (r Result) DropModelsOfErased(ctx context.Context, s store.Store, kept map[string]schemas.KeptModel) error {
	if len(r.erasedWords) == 0 {
		return nil
	}
	knownBy := map[string][]string{}
	for name, model := range kept {
		err := eachStringOfModel(ctx, s, model.Model, func(text string) {
			eachWord(text, func(word string) {
				if r.erasedWords[word] && !slices.Contains(knownBy[word], name) {
					knownBy[word] = append(knownBy[word], name)
				}
			})
		})
		if err != nil {
			return err
		}
	}
	for _, shard := range r.Catalog.Shards {
		if len(knownBy) == 0 { // soon, as a rule: models know only common words
			return nil
		}
		rows, err := store.LoadRows(ctx, s, shard.Reviews)
		if err != nil {
			return err
		}
		for i, row := range rows {
			if !shard.Dead.Has(i) {
				eachWord(row.Title+" "+row.Text, func(word string) { delete(knownBy, word) })
			}
		}
	}
	for names := range maps.Values(knownBy) {
		for _, name := range names {
			delete(kept, name)
		}
	}
	return nil
}

// eachStringOfModel visits the strings in a model's record and in the blobs that it names. A network's weights have none.
func eachStringOfModel(ctx context.Context, s store.Store, model json.RawMessage, visit func(string)) error {
	var record any
	if err := json.Unmarshal(model, &record); err != nil {
		return err
	}
	eachStringOfJSON(record, visit)
	for _, blob := range schemas.BlobsIn(model) {
		data, err := store.GetBlob(ctx, s, blob)
		if err != nil {
			return err
		}
		if columnar.IsIPC(data) {
			if err := columnar.EachString(data, visit); err != nil {
				return err
			}
		} else if vectors, err := word2vec.ReadBinary(data); err == nil {
			visit(strings.Join(vectors.Words, " "))
		}
	}
	return nil
}

func eachStringOfJSON(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []any:
		for _, element := range value {
			eachStringOfJSON(element, visit)
		}
	case map[string]any:
		eachStringOfJSON(slices.Collect(maps.Values(value)), visit)
	}
}
