package match

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"aspectmill/internal/apre/serve"
)

// The weights start from a guess, and move by about its spread for the evidence of a few picks. They stop at a floor,
// so that no signal counts against its plain sense, and a user's own words always count for something.
var (
	guess  = Signals{popular: 0.35, regular: 0.35, rating: 0.8, together: 3, alike: 1.5, audience: 55, aspects: 0.5, themes: 1}
	spread = Signals{popular: 0.3, regular: 0.3, rating: 0.5, together: 1, alike: 3, audience: 20, aspects: 1, themes: 1}
	floor  = Signals{popular: 0.05, rating: 0.5, alike: 0.2, aspects: 0.2, themes: 0.2}
)

// Trial is a user, and the items that it went on to like. The shelf has not seen those reviews.
type Trial struct {
	Profile          *serve.Profile
	User             *User
	Validation, Test []Key
}

// Outcome is the weights, and how a ranking fares beside two baselines.
type Outcome struct {
	Weights                       Signals // learnt from all the trials' items
	Users                         int     // who have Test items
	Match, Popularity, Neighbours Score   // on those, with weights learnt from the Validation items alone
}

// Learn fits the weights, and leaves them in the ranker. The visits are those that linked its items.
func (r *Ranker) Learn(trials []Trial, visits []*Visit) (outcome Outcome) {
	var validation, all []choice
	r.Weights = guess
	for _, trial := range trials {
		ranked := r.Rank(trial.Profile, trial.User, shortlisted)
		signals := make([]Signals, len(ranked))
		for i, c := range ranked {
			signals[i] = c.signals
		}
		validation = appendChoice(validation, signals, keysOf(ranked), trial.Validation)
		all = appendChoice(all, signals, keysOf(ranked), slices.Concat(trial.Validation, trial.Test))
	}
	trials, peers := slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return len(t.Test) == 0 }), newBaselines(r, visits)
	r.Weights, outcome.Users = fit(validation), len(trials)
	for _, trial := range trials {
		outcome.Match.add(keysOf(r.Rank(trial.Profile, trial.User, Top)), trial.Test, len(trials))
		outcome.Popularity.add(peers.popularity(trial), trial.Test, len(trials))
		outcome.Neighbours.add(peers.neighbours(trial), trial.Test, len(trials))
	}
	r.Weights = fit(all)
	outcome.Weights = r.Weights
	return outcome
}

func keysOf(ranked []*Candidate) []Key {
	keys := make([]Key, len(ranked))
	for i, c := range ranked {
		keys[i] = c.Key
	}
	return keys
}

// choice is a user's candidates, and which of them it liked.
type choice struct {
	signals []Signals
	liked   []int
}

func appendChoice(choices []choice, signals []Signals, ranked, liked []Key) []choice {
	c := choice{signals: signals}
	for i, key := range ranked {
		if slices.Contains(liked, key) {
			c.liked = append(c.liked, i)
		}
	}
	if len(c.liked) == 0 {
		return choices
	}
	return append(choices, c)
}

// fit returns the likeliest weights, if a user picks among its candidates by the softmax of their scores.
// It takes Newton's steps, and halves one that overshoots.
func fit(choices []choice) Signals {
	const rounds, settled = 30, 0.01
	weights := guess
	loss, slope, curve := lossOf(choices, weights)
	for round, stride := 0, 1.0; round < rounds; round++ {
		for s := range signalCount { // a weight that presses on its floor takes no part in the step
			if weights[s] <= floor[s] && slope.AtVec(s) > 0 {
				slope.SetVec(s, 0)
				for t := range signalCount {
					curve.SetSym(s, t, 0)
				}
				curve.SetSym(s, s, 1)
			}
		}
		var step mat.VecDense
		var factors mat.Cholesky
		if !factors.Factorize(curve) || factors.SolveVecTo(&step, slope) != nil || mat.Dot(&step, slope) < settled {
			break
		}
		next := weights
		for s := range next {
			next[s] = max(next[s]-float32(stride*step.AtVec(s)), floor[s])
		}
		if l, g, h := lossOf(choices, next); l < loss {
			weights, loss, slope, curve, stride = next, l, g, h, 1
		} else {
			stride /= 2
		}
	}
	return weights
}

// lossOf returns the negative log likelihood of some weights, with its gradient and Hessian.
func lossOf(choices []choice, weights Signals) (loss float64, _ *mat.VecDense, _ *mat.SymDense) {
	var slope [signalCount]float64
	var curve [signalCount * signalCount]float64
	for s, weight := range weights {
		off, precision := float64(weight-guess[s]), float64(1/(spread[s]*spread[s]))
		loss, slope[s], curve[s*signalCount+s] = loss+precision*off*off/2, precision*off, precision
	}
	var odds []float64
	for _, c := range choices {
		odds = odds[:0]
		for i := range c.signals {
			odds = append(odds, float64(c.signals[i].dot(&weights)))
		}
		// A busy user's picks go together, so they count as the root of their number.
		total, share := floats.LogSumExp(odds), math.Sqrt(float64(len(c.liked)))
		var mean [signalCount]float64
		for i := range odds {
			odds[i] = math.Exp(odds[i] - total)
			for s, value := range c.signals[i] {
				mean[s] += odds[i] * float64(value)
			}
		}
		for _, i := range c.liked {
			loss += (total - float64(c.signals[i].dot(&weights))) / share
			for s, value := range c.signals[i] {
				slope[s] += (mean[s] - float64(value)) / share
			}
		}
		for i, p := range odds {
			for s, value := range c.signals[i] {
				for t := s; t < signalCount; t++ {
					curve[s*signalCount+t] += share * p * (float64(value) - mean[s]) * (float64(c.signals[i][t]) - mean[t])
				}
			}
		}
	}
	return loss, mat.NewVecDense(signalCount, slope[:]), mat.NewSymDense(signalCount, curve[:])
}
