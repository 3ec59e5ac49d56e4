package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/reviews"
	"aspectmill/schemas"
)

// CutError stops a run whose input ends in the middle of a row.
type CutError struct {
	File string
	Line int
}

func (e CutError) Error() string {
	return fmt.Sprintf("%s ends in the middle of the row at line %d, as a file that was cut short does, so nothing was changed; "+
		"copy or export it again, or pass --accept-loss to take it as it is", e.File, e.Line)
}

// checkEndings looks at the last rows that have no line end. Many whole files end so, and a cut in a row's last
// cell leaves a row that can be read. What gives it away is the whole review, which this run would drop.
func (in *ingestion) checkEndings(ctx context.Context) error {
	var doubtful []*source
	for _, src := range in.corpus.sources {
		switch last := src.unterminated; {
		case last == nil:
		case last.Reject != nil && in.corpus.lost > 0:
			return CutError{src.Name, last.Reject.Line}
		case last.Reject == nil && !in.shards.hadLive(keyOf(last.Review).Version):
			doubtful = append(doubtful, src)
		}
	}
	if doubtful == nil {
		return nil
	}
	dropped := func(m marks) bool { return m&wasLive != 0 && m&isLive == 0 }
	for _, old := range in.shards.shards[:in.shards.earlier] {
		marks := in.shards.marks[old.first:][:old.Rows]
		if !slices.ContainsFunc(marks, dropped) {
			continue
		}
		rows, err := store.LoadRows(ctx, in.writes.store, old.Reviews)
		if err != nil {
			return err
		}
		for i, row := range rows {
			for _, src := range doubtful {
				if dropped(marks[i]) && isStartOf(src.unterminated.Review, row) {
					return CutError{src.Name, src.unterminated.Line}
				}
			}
		}
	}
	return nil
}

// isStartOf reports whether a review is what a cut would leave of a stored one: the same but for one shortened cell.
func isStartOf(cut reviews.Review, whole schemas.ShardRow) bool {
	cells := [][2]string{{cut.Text, whole.Text}, {cut.Title, whole.Title}, {cut.UserID, whole.UserID}, {cut.ItemID, whole.ItemID}}
	for i := range min(len(cut.Kept), len(whole.Kept)) {
		cells = append(cells, [2]string{cut.Kept[i], whole.Kept[i]})
	}
	if cut.ItemName != cut.ItemID {
		cells = append(cells, [2]string{cut.ItemName, whole.ItemName})
	}
	shortened := 0
	for _, cell := range cells {
		if !strings.HasPrefix(cell[1], cell[0]) {
			return false
		}
		if cell[0] != cell[1] {
			shortened++
		}
	}
	if !cut.HasRating && whole.Rating != nil {
		shortened++
	}
	if cut.Time.Before(whole.Time) && (cut.Time.IsZero() || cut.Time.Year() == whole.Time.Year() || cut.Time.Year() < 1980) {
		shortened++ // as 2024-03-1, 2024, or the first digits of a Unix time
	}
	sameID := cut.ID == "" || cut.WeakID || strings.HasPrefix(whole.ReviewID, cut.ID) || strings.HasSuffix(whole.ReviewID, "/"+cut.ID)
	return sameID && shortened == 1
}
