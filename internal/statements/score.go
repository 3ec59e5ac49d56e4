package statements

import (
	"context"
	"errors"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/statements/labels"
)

// Scores are in percent.
type Scores struct {
	Accuracy   float64            // of the six classes
	F1         map[string]float64 // of each
	SameReason float64            // problems whose nearest other problem gives the same reason, of those that have a match
}

// Score measures the model on clauses that have one kind each.
func (m *Model) Score(ctx context.Context, rt *onnx.Runtime, clauses []labels.Clause, cache string) (s Scores, err error) {
	teachers, err := openTeachers(ctx, rt, cache, m.isMultilingual())
	if err != nil {
		return s, err
	}
	tokens, err := teachers.tokens(ctx, clauses)
	readings, readErr := m.readAll(ctx, teachers, clauses)
	if err = errors.Join(err, readErr, teachers.close()); err != nil {
		return s, err
	}
	vectors := make([]Vector, len(clauses))
	right, either := map[string]float64{}, map[string]float64{}
	for i, clause := range clauses {
		var odds []float32
		odds, vectors[i], _ = m.weigh(readings[i], tokens[i])
		got, want := classes[decide(odds)].label, clause.Kinds[0]
		either[got]++
		either[want]++
		if got == want {
			right[got]++
		}
	}
	s.F1 = map[string]float64{}
	for _, class := range classes {
		s.Accuracy += 100 * right[class.label] / float64(max(len(clauses), 1))
		s.F1[class.label] = 200 * right[class.label] / max(either[class.label], 1)
	}
	s.SameReason = sameReason(clauses, vectors)
	return s, nil
}

func (m *Model) readAll(ctx context.Context, t *teachers, clauses []labels.Clause) (readings []reading, err error) {
	if !m.isMultilingual() {
		for _, clause := range clauses {
			readings = append(readings, m.readText(clause.Text()))
		}
		return readings, nil
	}
	texts := make([]string, len(clauses))
	for i, clause := range clauses {
		texts[i] = clause.Text()
	}
	meanings, err := t.embed(ctx, texts)
	for _, meaning := range meanings {
		readings = append(readings, m.readMeaning(meaning))
	}
	return readings, err
}

func sameReason(clauses []labels.Clause, all []Vector) float64 {
	var vectors []Vector
	var reasons []string
	counts := map[string]int{}
	for i, clause := range clauses {
		if clause.Reason != "" && clause.Kinds[0] == classes[problem].label {
			vectors, reasons = append(vectors, all[i]), append(reasons, clause.Reason)
			counts[clause.Reason]++
		}
	}
	var same, total float64
	for i := range vectors {
		nearest, best := i, float32(-1)
		for j := range vectors {
			if similarity := vectors[i].Similarity(&vectors[j]); j != i && similarity > best {
				nearest, best = j, similarity
			}
		}
		if counts[reasons[i]] > 1 {
			if total++; reasons[nearest] == reasons[i] {
				same++
			}
		}
	}
	return 100 * same / max(total, 1)
}
