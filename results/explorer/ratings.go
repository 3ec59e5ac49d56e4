package explorer

import (
	"context"
	"net/url"
	"sync"

	"aspectmill/results/predictor"
)

// ratings lends a run's predictor to one request at a time.
type ratings struct {
	sync.Mutex
	predictor *predictor.Predictor
}

// rate makes a question for the predictor, which needs some parameters.
func rate(ask func(context.Context, *predictor.Predictor, url.Values) (any, error), needs ...string) question {
	return func(s *snapshot, ctx context.Context, params url.Values) (_ any, err error) {
		for _, name := range needs {
			if params.Get(name) == "" {
				return nil, badRequest("give %s=ID", name)
			}
		}
		s.ratings.Lock()
		defer s.ratings.Unlock()
		if s.ratings.predictor == nil {
			if s.ratings.predictor, err = predictor.Of(ctx, s.run); err != nil {
				return nil, err
			}
		}
		return ask(ctx, s.ratings.predictor, params)
	}
}

func predict(ctx context.Context, p *predictor.Predictor, params url.Values) (any, error) {
	return p.Predict(ctx, params.Get("user"), params.Get("item"))
}

func explain(ctx context.Context, p *predictor.Predictor, params url.Values) (any, error) {
	return p.Explain(ctx, params.Get("user"), params.Get("item"))
}

func recommend(ctx context.Context, p *predictor.Predictor, params url.Values) (any, error) {
	top, err := whole(params, "top", 10, 1, 1000)
	if err != nil {
		return nil, err
	}
	switch by := params.Get("by"); {
	case by != "" && by != "match" && by != "rating":
		return nil, badRequest("by is %q: use match or rating", by)
	case by == "rating" || by == "" && !p.Matches():
		return p.BestRated(ctx, params.Get("user"), top)
	}
	return p.Match(ctx, params.Get("user"), top)
}
