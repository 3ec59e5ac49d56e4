package reviews

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const absent = -1

// mapping says which column has each role.
type mapping struct {
	roles  [roleCount]int
	kept   []int
	weakID bool
	width  int // columns considered
}

// datafiniti is the one known layout whose names mislead: its "id" and "name" are the product's.
var datafiniti = map[Role]string{Item: "id", ItemName: "name", Time: "reviews.date", Text: "reviews.text"}

func newMapping(columns []string, opts Options) (mapping, error) {
	m := mapping{width: len(columns)}
	chosen, err := opts.chosen()
	if err != nil {
		return m, err
	}
	addLayout(chosen, columns)
	for role := range roleCount {
		if m.roles[role], err = pick(role, columns, chosen); err != nil {
			return m, err
		}
	}
	if _, told := chosen[Item]; !told && m.roles[Item] == absent {
		m.roles[Item] = m.roles[ItemName]
	}
	if _, told := chosen[ID]; !told && m.roles[ID] != absent {
		m.weakID = fold(columns[m.roles[ID]]) == "id"
	}
	for _, role := range opts.Require {
		if m.roles[role] == absent {
			return m, fmt.Errorf("no %s column among %s: name it with --column %s=NAME", role, list(columns), role)
		}
	}
	for _, name := range opts.Keep {
		column := find(columns, name)
		if column == absent {
			return m, fmt.Errorf("--keep %s: no such column among %s", name, list(columns))
		}
		m.kept = append(m.kept, column)
	}
	return m, nil
}

// extend takes in columns that appeared late. They may fill a role, but not take one over.
func (m *mapping) extend(columns []string, opts Options) error {
	wider, err := newMapping(columns, opts)
	if err != nil {
		return err
	}
	for role, column := range m.roles {
		if column != absent && wider.roles[role] != column {
			return ambiguous(Role(role), []string{columns[column], columns[max(wider.roles[role], 0)]})
		}
	}
	*m = wider
	return nil
}

// addLayout adds a known layout's columns to those that the user chose.
func addLayout(chosen map[Role]string, columns []string) {
	for _, name := range datafiniti {
		if find(columns, name) == absent {
			return
		}
	}
	told := maps.Clone(chosen)
	maps.Copy(chosen, datafiniti)
	chosen[ID], chosen[Updated] = "", "" // "reviews.id" is mostly empty, and "dateUpdated" is the product's
	maps.Copy(chosen, told)
}

// pick returns the column that was chosen for a role, or else the one whose name is surest of it.
func pick(role Role, columns []string, chosen map[Role]string) (int, error) {
	if name, told := chosen[role]; told {
		column := find(columns, name)
		if column == absent && name != "" {
			return absent, fmt.Errorf("--column %s=%s: no such column among %s", role, name, list(columns))
		}
		return column, nil
	}
	var taken []int
	for _, name := range chosen {
		taken = append(taken, find(columns, name))
	}
	best, bestRank := absent, len(usualNames[role])
	var rivals []string
	for i, name := range columns {
		m, ok := meaningOf(name)
		switch {
		case !ok || m.role != role || slices.Contains(taken, i):
		case m.rank < bestRank:
			best, bestRank, rivals = i, m.rank, []string{name}
		case m.rank == bestRank:
			rivals = append(rivals, name)
		}
	}
	if len(rivals) > 1 {
		return absent, ambiguous(role, rivals)
	}
	return best, nil
}

func ambiguous(role Role, rivals []string) error {
	return fmt.Errorf("the %s could be any of the columns %s: choose one, as in --column %q", role, list(rivals), role.String()+"="+rivals[0])
}

// find returns the column with a name, as typed or else in any case or spelling.
func find(columns []string, name string) int {
	if name == "" {
		return absent
	}
	if i := slices.Index(columns, name); i >= 0 {
		return i
	}
	folded := fold(name)
	return slices.IndexFunc(columns, func(column string) bool { return folded != "" && fold(column) == folded })
}

// list quotes names for a message.
func list(names []string) string {
	const most = 30
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, strconv.Quote(clip(name, 40)))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}

// chosen returns Options.Columns by role. A role may also go by its name in the output, as "user_id".
func (o Options) chosen() (map[Role]string, error) {
	chosen := map[Role]string{}
	for _, key := range slices.Sorted(maps.Keys(o.Columns)) {
		m, ok := meaningOf(key)
		if i := slices.Index(roleNames[:], key); i >= 0 {
			m, ok = meaning{role: Role(i)}, true
		}
		if !ok {
			return nil, fmt.Errorf("--column %s=%s: the roles are %s", key, o.Columns[key], strings.Join(roleNames[:], ", "))
		}
		chosen[m.role] = o.Columns[key]
	}
	return chosen, nil
}

// knows reports whether a name is a usual one, or one that the user gave.
func (o Options) knows(name string) bool {
	_, usual := meaningOf(name)
	return usual || find(slices.Collect(maps.Values(o.Columns)), name) != absent
}

// LeavesOut reports whether --column leaves out the role of that name.
func (o Options) LeavesOut(role string) bool {
	chosen, _ := o.chosen() // Validate has seen it
	column, told := chosen[Role(slices.Index(roleNames[:], role))]
	return told && len(column) == 0
}
