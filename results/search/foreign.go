package search

import (
	"context"
	"log/slog"
	"sync"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/hub"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/statements"
)

// multilingual is loaded by the first query that needs it, and kept for an explorer's next.
var multilingual struct {
	sync.Mutex
	*statements.Multilingual
}

// embedForeign returns the vector of a query in another language. Where the model cannot be had, only exact words match.
func embedForeign(ctx context.Context, query string) (statements.Vector, error) {
	multilingual.Lock()
	defer multilingual.Unlock()
	if multilingual.Multilingual == nil {
		loaded, err := openMultilingual(ctx)
		if hub.IsUnavailable(err) && ctx.Err() == nil {
			slog.WarnContext(ctx, "searching by exact words only, without the model for other languages", "error", err)
			return statements.Vector{}, nil
		} else if err != nil {
			return statements.Vector{}, err
		}
		multilingual.Multilingual = loaded
	}
	vectors, err := multilingual.Embed(ctx, []string{query})
	if err != nil {
		return statements.Vector{}, err
	}
	return vectors[0], nil
}

func openMultilingual(ctx context.Context) (*statements.Multilingual, error) {
	if _, err := hub.Fetch(ctx, hub.Multilingual); err != nil {
		return nil, err
	}
	rt, err := onnx.Open(ctx, onnx.CPU)
	if err != nil {
		return nil, err
	}
	encoder, err := bert.NewEncoder(ctx, rt, bert.Options{Name: hub.Multilingual})
	if err != nil {
		return nil, err
	}
	return statements.NewMultilingual(encoder)
}
