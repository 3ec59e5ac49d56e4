package explorer

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"

	"aspectmill/internal/report"
)

// dateChanges finds when each change began, in all its reviews. A filter then alters its figures, but not its date.
func (s *snapshot) dateChanges(ctx context.Context) error {
	for i := range s.changes {
		c := &s.changes[i]
		_, err := s.db.ExecContext(ctx, "INSERT INTO changes VALUES (?, ?, (SELECT item FROM items WHERE item_id = ?))", i, s.number(c.Key), c.ItemID)
		if err == nil && c.ItemID != "" {
			c.ItemName, err = s.itemName(ctx, c.ItemID)
		}
		if err != nil {
			return err
		}
	}
	days, err := s.changeDays(ctx, filter{})
	for i := range days {
		s.changes[i].Date(days[i])
	}
	return err
}

// changeDays counts, for each change, the reviews that it is about and that pass a filter.
func (s *snapshot) changeDays(ctx context.Context, f filter) ([]report.Days, error) {
	if len(s.changes) == 0 {
		return nil, nil
	}
	_, overall, err := s.countReviews(ctx, f)
	if err != nil {
		return nil, err
	}
	days, keys := make([]report.Days, len(s.changes)), make([]report.Key, len(s.changes))
	for i, c := range s.changes {
		if days[i], keys[i] = (report.Days{}), c.Key; c.ItemID == "" {
			days[i] = maps.Clone(overall)
		}
	}
	var change int
	var day sql.NullTime
	var counts report.Share
	add := func() { days[change].Add(dateOf(day), counts) }
	where, values := f.withCopies()
	return days, cmp.Or(
		s.each(ctx, "SELECT change, day, 0, count(*) FROM (FROM facts WHERE mined AND "+where+") JOIN changes USING (item) GROUP BY change, day",
			values, add, &change, &day, &counts.Reviews, &counts.Of),
		s.each(ctx, `SELECT change, day, count(*), 0 FROM (FROM hits WHERE topic IN `+s.numbers(keys...)+` AND `+where+`) h JOIN changes c USING (topic)
			WHERE if(c.item IS NULL, ? OR NOT copy, c.item = h.item) GROUP BY change, day`,
			append(values, f.item != ""), add, &change, &day, &counts.Reviews, &counts.Of))
}

// countChanges returns the changes that the reviews of a filter show too. The first few get a quote.
func (s *snapshot) countChanges(ctx context.Context, f filter) (changes []report.Change, err error) {
	const quoted = 3
	days, err := s.changeDays(ctx, f)
	if err != nil {
		return nil, err
	}
	for i, c := range s.changes {
		if !c.Count(days[i], s.months) {
			continue
		}
		if len(changes) < quoted {
			own := f.onItem(cmp.Or(c.ItemID, f.item))
			if c.Since != "" {
				own.conditions = append(slices.Clone(own.conditions), map[bool]string{true: "day >= ?::DATE", false: "day < ?::DATE"}[c.Rose])
				own.values = append(slices.Clone(own.values), c.Since)
			}
			quotes, err := s.quotes(ctx, own, []report.Key{c.Key})
			if c.Quotes = quotes[c.Key]; err != nil {
				return nil, err
			}
		}
		changes = append(changes, c)
	}
	return changes, nil
}
