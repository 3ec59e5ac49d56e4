package resolve

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"aspectmill/internal/platform/spill"
	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

// The runs that a fingerprint can be from.
const (
	lastRun byte = iota
	thisRun
)

// deltaPartRows is the most rows in a part of the delta table.
const deltaPartRows = 1 << 16

// publishDelta lists each review whose published rows differ from the last run's, whatever the cause: an edit, a merged
// aspect, a model fitted again. No task does this, since its record would keep deleted reviews' ids from gc.
func (s Step) publishDelta(ctx context.Context, now []schemas.Rows[schemas.Fingerprint]) error {
	s.Record(func(o *plan.Output) { o.Next.Fingerprints = now })
	var byID spill.Groups
	defer byID.Close()
	add := func(run byte, f schemas.Fingerprint) {
		byID.Add([]byte(f.ReviewID), append(binary.BigEndian.AppendUint64([]byte{run}, f.Hash), f.ReviewID...))
	}
	before := s.Previous.Fingerprints
	err := errors.Join(
		without(before, now).Each(ctx, s.Store, func(f schemas.Fingerprint) { add(lastRun, f) }),
		without(now, before).Each(ctx, s.Store, func(f schemas.Fingerprint) { add(thisRun, f) }))
	if err == nil && before == nil {
		err = s.eachPreviousID(ctx, func(id string) { add(lastRun, schemas.Fingerprint{ReviewID: id}) })
	}
	if err != nil {
		return err
	}

	var rows []schemas.DeltaRow
	flush := func() error {
		slices.SortFunc(rows, func(a, b schemas.DeltaRow) int { return strings.Compare(a.ReviewID, b.ReviewID) })
		defer func() { rows = nil }()
		return plan.AddTable(ctx, s.Run, schemas.Delta, rows)
	}
	err = byID.Drain(ctx, func(records [][]byte) error {
		row := schemas.DeltaRow{ReviewID: string(records[0][9:]), Change: "changed"}
		if len(records) == 1 {
			row.Change = [...]string{lastRun: "removed", thisRun: "added"}[records[0][0]]
		} else if bytes.Equal(records[0][1:], records[1][1:]) {
			return nil
		}
		if rows = append(rows, row); len(rows) == deltaPartRows {
			return flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

// without returns the blobs of all that are not among others. A shard whose rows are unchanged is in both, and is not read.
func without(all, others []schemas.Rows[schemas.Fingerprint]) plan.Partition[schemas.Fingerprint] {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(all), func(blob schemas.Rows[schemas.Fingerprint]) bool {
		_, found := slices.BinarySearch(others, blob)
		return found
	})
}

// eachPreviousID serves a last run whose fingerprints are damaged or were never stored. All its reviews then count as changed.
func (s Step) eachPreviousID(ctx context.Context, visit func(id string)) error {
	for _, sealed := range s.Previous.Catalog.Shards {
		keys, err := store.LoadRows(ctx, s.Store, sealed.Keys)
		if err != nil {
			return err
		}
		for i, key := range keys {
			if !sealed.Dead.Has(i) {
				visit(key.ID)
			}
		}
	}
	return nil
}
