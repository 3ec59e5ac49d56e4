package pos

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jdkato/prose/v2"

	"aspectmill/internal/nlp/text/linear"
)

// proseTemplates gives the template for each of prose's feature names.
var proseTemplates = map[string]linear.Template{
	"bias": {}, "i suffix": {suffix3}, "i pref1": {initial}, "i word": {word},
	"i-1 tag": {prevTag}, "i-2 tag": {prev2Tag}, "i tag+i-2 tag": {prevTag, prev2Tag}, "i-1 tag+i word": {prevTag, word},
	"i-1 word": {prevWord}, "i-1 suffix": {prevEnding}, "i-2 word": {prev2Word},
	"i+1 word": {nextWord}, "i+1 suffix": {nextEnding}, "i+2 word": {next2Word},
}

// proseSpelling folds hyphenated words and numbers together, as prose's features do.
func proseSpelling(norm string) string {
	switch {
	case strings.Contains(norm, "-") && norm[0] != '-':
		return "!HYPHEN"
	case len(norm) == 4 && strings.Trim(norm, "0123456789") == "":
		return "!YEAR"
	case isDigit(norm[0]):
		return "!DIGITS"
	}
	return norm
}

// proseInitial is the word's first byte. To prose a capital nearly always means a proper noun,
// so it sees only those that say something.
func (w *Word) proseInitial() uint32 {
	if w.Case >= Capitalised && 'a' <= w.initial && w.initial <= 'z' {
		return uint32(w.initial - 'a' + 'A')
	}
	return uint32(w.initial)
}

// FromProse returns prose's tagger as a model whose classes are indexes into tagNames.
func FromProse(tagNames []string) (linear.Model, error) {
	var weights map[string]map[string]float64 // by feature, then by tag
	data, err := prose.Asset("model/AveragedPerceptron/weights.gob")
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&weights)
	}
	if err != nil {
		return linear.Model{}, fmt.Errorf("read prose's tagger: %w", err)
	}
	tags := map[string]uint32{"-START-": startTag, "-START2-": start2Tag}
	for tag, name := range tagNames {
		tags[name] = uint32(tag)
	}
	tags["("], tags[")"] = tags["-LRB-"], tags["-RRB-"]

	model := Shape.Blank()
	var e linear.Example
	for _, feature := range slices.Sorted(maps.Keys(weights)) {
		template, ok := describeProse(&e, feature, tags)
		for name, weight := range weights[feature] {
			if tag, known := tags[name]; ok && known {
				model.Add(&e, template, int(tag), math.Round(weight*proseScale))
			}
		}
	}
	return model, nil
}

// describeProse sets the facts of a feature such as "i-1 tag+i word DT sound".
func describeProse(e *linear.Example, feature string, tags map[string]uint32) (linear.Template, bool) {
	for name, template := range proseTemplates {
		values, ok := strings.CutPrefix(feature+" ", name+" ")
		if !ok {
			continue
		}
		for i, value := range strings.Fields(values) {
			switch slot := template[i]; slot {
			case prevTag, prev2Tag:
				tag, known := tags[value]
				e.Set(slot, tag)
				ok = ok && known
			case initial:
				e.Set(slot, uint32(value[0]))
			default:
				e.Set(slot, linear.Hash(value))
			}
		}
		return template, ok
	}
	return linear.Template{}, false
}
