package analyze

import (
	"context"
	"fmt"
	"sync"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/gloss"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/tagger"
	"aspectmill/internal/statements"
	"aspectmill/schemas"
	"aspectmill/workers"
)

var multilingualTagger = digestOnce(tagger.Multilingual)

// Multilingual is the models for other languages. Each is loaded when it is first needed.
type Multilingual struct {
	Glossary   func() (*gloss.Glossary, error)
	statements func() (*statements.Multilingual, error)
	tagger     func() (*tagger.Tagger, error)
	rt         *onnx.Runtime
}

// OpenMultilingual returns the models that a worker's tasks share.
func OpenMultilingual(ctx context.Context, job *workers.Job, model schemas.Model) (*Multilingual, error) {
	rt, err := job.Runtime(ctx)
	if err != nil {
		return nil, err
	}
	return workers.Cached(job, "multilingual", fmt.Sprint(model), func() (*Multilingual, error) {
		dir, err := job.ModelDir(ctx, model)
		return newMultilingual(context.WithoutCancel(ctx), rt, dir), err // it outlives the task
	})
}

func newMultilingual(ctx context.Context, rt *onnx.Runtime, dir string) *Multilingual {
	encoder := untilLoaded(func() (*bert.Encoder, error) { return bert.NewEncoder(ctx, rt, bert.Options{Name: dir, Int8: true}) })
	return &Multilingual{
		rt: rt, Glossary: onEncoder(encoder, gloss.New), statements: onEncoder(encoder, statements.NewMultilingual),
		tagger: untilLoaded(func() (*tagger.Tagger, error) {
			return tagger.Open(ctx, rt, tagger.Options{Weights: tagger.Multilingual, Encoder: dir})
		}),
	}
}

// onEncoder returns a function that builds a model on the shared encoder, when it is first called.
func onEncoder[T any](encoder func() (*bert.Encoder, error), build func(*bert.Encoder) (*T, error)) func() (*T, error) {
	return untilLoaded(func() (*T, error) {
		loaded, err := encoder()
		if err != nil {
			return nil, err
		}
		return build(loaded)
	})
}

// untilLoaded is sync.OnceValues, but tries again after a failure: memory may be short only for a while.
func untilLoaded[T any](load func() (*T, error)) func() (*T, error) {
	var lock sync.Mutex
	var loaded *T
	return func() (*T, error) {
		lock.Lock()
		defer lock.Unlock()
		if loaded == nil {
			value, err := load()
			if err != nil {
				return nil, err
			}
			loaded = value
		}
		return loaded, nil
	}
}
