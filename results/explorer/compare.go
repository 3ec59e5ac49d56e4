package explorer

import (
	"cmp"
	"context"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"

	"aspectmill/internal/report"
	"aspectmill/internal/shifts"
)

// comparison is two sets of reviews side by side.
type comparison struct {
	A           side         `json:"a"`
	B           side         `json:"b"`
	Differences []difference `json:"differences"` // those beyond chance first, themes before the rest, the widest first
}

type side struct {
	Name    string  `json:"name"`
	Reviews int     `json:"reviews"`
	Mined   int     `json:"mined"`
	Rating  float64 `json:"rating,omitempty"`
}

type difference struct {
	report.Topic
	A            report.Share `json:"a"`
	B            report.Share `json:"b"`
	P            float64      `json:"p_value"`
	BeyondChance bool         `json:"beyond_chance"`
}

// compare sets two items, two periods or two values of a column side by side, under the other filters.
func (s *snapshot) compare(ctx context.Context, params url.Values) (any, error) {
	narrowed, err := sidesOf(params)
	if err != nil {
		return nil, err
	}
	var scopes [2]report.Scope
	var sides [2]side
	for i, name := range []string{"a", "b"} {
		f, err := s.filter(narrowed[i])
		if err == nil {
			scopes[i], err = s.count(ctx, f)
		}
		if err != nil {
			return nil, err
		}
		if sides[i] = (side{params.Get(name), scopes[i].Reviews, scopes[i].Mined, scopes[i].Rating}); sides[i].Mined == 0 {
			return nil, badRequest("%q has no mined reviews under these filters, so there is nothing to compare", sides[i].Name)
		}
		if params.Get("by") == "item" {
			sides[i].Name = scopes[i].Name
		}
	}
	return comparison{sides[0], sides[1], s.differences(scopes[0].Baseline(s.topics), scopes[1].Baseline(s.topics))}, nil
}

// sidesOf returns the filters of the two sides.
func sidesOf(params url.Values) (sides [2]url.Values, err error) {
	by, a, b := params.Get("by"), params.Get("a"), params.Get("b")
	if by != "period" && by != "item" && by != "language" && !strings.HasPrefix(by, keptPrefix) {
		return sides, badRequest("by is %q: use item, period, language or kept.COLUMN", by)
	}
	if a == "" || b == "" || a == b {
		return sides, badRequest("give two different values to compare, as a and b")
	}
	for i, value := range []string{a, b} {
		if sides[i] = maps.Clone(params); by != "period" {
			sides[i].Set(by, value)
		} else if from, to, _ := strings.Cut(value, "/"); from != "" && from <= to {
			sides[i]["from"], sides[i]["to"] = []string{from}, []string{to}
		} else {
			return sides, badRequest("the period %q needs a first and a last day, as in 2024-01-01/2024-03-31", value)
		}
	}
	if by == "period" && sides[0].Get("from") <= sides[1].Get("to") && sides[1].Get("from") <= sides[0].Get("to") {
		return sides, badRequest("the two periods overlap: choose ones that share no day")
	}
	return sides, nil
}

// differences tests every topic by Fisher's exact test. Benjamini and Hochberg's rule then allows for how many there are.
func (s *snapshot) differences(a, b report.Baseline) []difference {
	const falseDiscoveries = 0.05
	all := []difference{}
	for _, key := range s.keys {
		if x, y := int64(a.Reviews[key]), int64(b.Reviews[key]); x+y > 0 {
			p := min(shifts.Rise(x, int64(a.Mined), y, int64(b.Mined)), shifts.Rise(y, int64(b.Mined), x, int64(a.Mined)))
			all = append(all, difference{Topic: s.topics[key], A: report.Share{Reviews: int(x), Of: a.Mined}, B: report.Share{Reviews: int(y), Of: b.Mined}, P: p})
		}
	}
	slices.SortStableFunc(all, func(x, y difference) int { return cmp.Compare(x.P, y.P) })
	sure := shifts.Standing(all, func(d difference) float64 { return d.P }, len(all), falseDiscoveries)
	for i := range sure {
		all[i].BeyondChance = true
	}
	weight := func(d difference) float64 {
		width := math.Abs(d.A.Value() - d.B.Value()) // at most 1
		if d.Type == report.ThemeType {
			width++
		}
		return width
	}
	for _, part := range [][]difference{all[:sure], all[sure:]} {
		slices.SortStableFunc(part, func(x, y difference) int { return cmp.Compare(weight(y), weight(x)) })
	}
	return all
}
