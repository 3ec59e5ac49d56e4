package aspe

import (
	"maps"
	"math"
	"slices"
)

// regression is a logistic regression: the weight of each feature, by name.
type regression map[string]float64

// feature is one named piece of evidence.
type feature struct {
	name  string
	value float64
}

// flags turns facts into features that are simply present.
func flags(facts ...string) []feature {
	features := make([]feature, len(facts))
	for i, fact := range facts {
		features[i] = feature{fact, 1}
	}
	return features
}

func (r regression) probability(features []feature) float32 {
	var sum float64
	for _, f := range features {
		sum += r[f.name] * f.value
	}
	return float32(sigmoid(sum))
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// logit undoes sigmoid, short of infinity.
func logit(p float32) float64 {
	const margin = 1e-3
	clamped := max(margin, min(1-margin, float64(p)))
	return math.Log(clamped / (1 - clamped))
}

// example is a case whose answer is known.
type example struct {
	Candidate
	features []feature
	right    bool
}

const (
	penalty        = 3 // on the square of each weight
	fewestExamples = 4 // for a feature to have a weight
	sweeps         = 200
)

// fitRegression minimises the penalised log loss, by a Newton step on one weight at a time.
func fitRegression(examples []example) regression {
	type use struct {
		example int
		value   float64
	}
	uses := map[string][]use{}
	for i, e := range examples {
		for _, f := range e.features {
			uses[f.name] = append(uses[f.name], use{i, f.value})
		}
	}
	maps.DeleteFunc(uses, func(_ string, u []use) bool { return len(u) < fewestExamples })

	r, sums, names := regression{}, make([]float64, len(examples)), slices.Sorted(maps.Keys(uses))
	for range sweeps {
		for _, name := range names {
			slope, curve := penalty*r[name], float64(penalty)
			for _, u := range uses[name] {
				p := sigmoid(sums[u.example])
				curve += p * (1 - p) * u.value * u.value
				if examples[u.example].right {
					p--
				}
				slope += p * u.value
			}
			step := max(-1, min(1, -slope/curve)) // a full step can overshoot where the loss is flat
			r[name] += step
			for _, u := range uses[name] {
				sums[u.example] += step * u.value
			}
		}
	}
	return r.rounded()
}

// rounded keeps two decimal places, which is all that the data supports.
func (r regression) rounded() regression {
	rounded := regression{}
	for name, weight := range r {
		if weight = math.Round(100*weight) / 100; weight != 0 {
			rounded[name] = weight
		}
	}
	return rounded
}
