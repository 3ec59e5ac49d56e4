package coordinator_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/gc"
	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/suaex"
	"aspectmill/results"
	"aspectmill/schemas"
	"aspectmill/steps/plan"
)

var (
	histories = flag.Int("histories", 12, "how many histories TestRandomHistories plays")
	firstSeed = flag.Uint64("seed", 1, "the first one's seed; the others follow it")
)

// TestRandomHistories plays random nights on a store, and the same on plain maps. After each step the
// tables must equal the maps, and so must two warehouses that follow docs/nightly.md.
func TestRandomHistories(t *testing.T) {
	const steps = 8
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	for i := range uint64(*histories) {
		seed := *firstSeed + i
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			h := newHistory(t, seed)
			moves := []func(){h.dump, h.dump, h.append, h.append, h.erase, h.erase, h.restore, h.rerun, h.collect, h.collect, h.mishap}
			for step := range steps {
				moves[min(step, 1)*h.IntN(len(moves))]()
				h.check(step == steps-1)
			}
		})
	}
}

// modelReview is a review whose one pair is known.
type modelReview struct {
	ID     string    `json:"review_id"`
	User   string    `json:"user_id"`
	Item   string    `json:"item_id"`
	Rating float64   `json:"rating"`
	Time   time.Time `json:"time"`
	Text   string    `json:"text"` // "The NOUN is ADJECTIVE. By USER."
}

type history struct {
	*jobtest.Job
	*rand.Rand

	shop   map[string]modelReview // as the source has them: it erases nothing
	stale  []modelReview          // versions that the shop has since edited
	corpus map[string]modelReview // what the store should hold
	erased map[string]bool        // ids of reviews and of users
	clock  int

	nightly, tardy warehouse
}

func newHistory(t *testing.T, seed uint64) *history {
	h := &history{
		Job: jobtest.New(t), Rand: rand.New(rand.NewPCG(seed, seed)),
		shop: map[string]modelReview{}, corpus: map[string]modelReview{}, erased: map[string]bool{},
	}
	h.Workers, h.Ingest.AcceptLoss, h.Ingest.ShardRows = 2, true, 6+h.IntN(20)
	if h.IntN(8) == 0 { // seldom, for its cost
		h.Steps, h.Categories.Method = append(h.Steps, plan.Categories), suaex.Paper
	}
	for range 8 {
		h.post()
	}
	return h
}

func pick[T any](h *history, from ...T) T { return from[h.IntN(len(from))] }

func sortedReviews(reviews map[string]modelReview) []modelReview {
	return slices.SortedFunc(maps.Values(reviews), func(a, b modelReview) int { return cmp.Compare(a.ID, b.ID) })
}

func (h *history) anyReview() modelReview { return pick(h, sortedReviews(h.shop)...) }

// write gives a review a new text, rating and time, in the shop. The texts are few, so some reviews
// become copies of others, and their rows change with no edit.
func (h *history) write(r modelReview) modelReview {
	h.clock++
	r.Time, r.Rating = time.Date(2024, 1, h.clock, 0, 0, 0, 0, time.UTC), float64(1+h.IntN(5))
	r.Text = fmt.Sprintf("The %s is %s. By %s.", pick(h, "strap", "cable", "screen", "battery"), pick(h, "great", "terrible", "excellent", "flimsy"), r.User)
	h.shop[r.ID] = r
	return r
}

func (h *history) post() modelReview {
	return h.write(modelReview{ID: fmt.Sprint("r", h.clock), User: fmt.Sprintf("Quill%dx", h.IntN(8)), Item: fmt.Sprint("item", h.clock)})
}

// day changes the shop, and returns the new and edited reviews.
func (h *history) day() []modelReview {
	changed := map[string]modelReview{}
	for range h.IntN(3) {
		old := h.anyReview()
		h.stale, changed[old.ID] = append(h.stale, old), h.write(old)
	}
	for range 1 + h.IntN(2) {
		r := h.post()
		changed[r.ID] = r
	}
	return sortedReviews(changed)
}

// night runs the job on some rows, or on no input, and checks its counts against the change in the model.
func (h *history) night(rows []modelReview, appending bool) {
	h.T.Logf("night: %d rows, append %v, delete %v %v, restore %v", len(rows), appending, h.Ingest.Delete, h.Ingest.DeleteUsers, h.Ingest.Restore)
	before, isErased := maps.Clone(h.corpus), func(_ string, r modelReview) bool { return h.erased[r.ID] || h.erased[r.User] }
	if !appending {
		clear(h.corpus)
	}
	var want schemas.RowCounts
	for _, r := range rows {
		if isErased(r.ID, r) {
			want.Suppressed++
		} else if r.Time.After(h.corpus[r.ID].Time) {
			h.corpus[r.ID] = r
		}
	}
	maps.DeleteFunc(h.corpus, isErased)
	for id, r := range h.corpus {
		if old, was := before[id]; !was {
			want.Added++
		} else if old != r {
			want.Changed++
		}
	}
	want.Removed = len(before) + want.Added - len(h.corpus)

	j := *h.Job
	h.Ingest.Delete, h.Ingest.DeleteUsers, h.Ingest.Restore = nil, nil, nil
	if j.Ingest.Append = appending; rows == nil {
		j.Inputs = nil
	} else {
		h.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
		jobtest.Write(&j, rows)
	}
	got := j.Run().Rows
	require.Equal(h.T, want, schemas.RowCounts{Added: got.Added, Changed: got.Changed, Removed: got.Removed, Suppressed: got.Suppressed})
}

func (h *history) dump() {
	h.day()
	for range h.IntN(3) {
		delete(h.shop, h.anyReview().ID)
	}
	h.night(sortedReviews(h.shop), false)
}

// append also sends again a review that the shop has, perhaps an erased one, and an outdated version of another.
func (h *history) append() {
	rows := h.day()
	again := []modelReview{h.anyReview()}
	if len(h.stale) > 0 {
		if old := pick(h, h.stale...); h.corpus[old.ID].Time.After(old.Time) {
			again = append(again, old)
		}
	}
	for _, r := range again {
		if !slices.ContainsFunc(rows, func(sent modelReview) bool { return sent.ID == r.ID }) {
			rows = append(rows, r)
		}
	}
	h.night(rows, true)
}

func (h *history) erase() {
	if r := h.anyReview(); h.IntN(2) == 0 {
		h.Ingest.Delete, h.erased[r.ID] = []string{r.ID}, true
	} else {
		h.Ingest.DeleteUsers, h.erased[r.User] = []string{r.User}, true
	}
	pick(h, h.dump, h.append, h.noInput, h.noInput)()
}

func (h *history) restore() {
	if len(h.erased) == 0 {
		h.erase()
		return
	}
	id := pick(h, slices.Sorted(maps.Keys(h.erased))...)
	delete(h.erased, id)
	h.Ingest.Restore = []string{id}
	pick(h, h.dump, h.dump, h.append, h.noInput)()
}

func (h *history) noInput() { h.night(nil, true) }

// rerun is a night on which the shop has not changed, though an aspect's name may.
func (h *history) rerun() {
	h.Pairs.Aspects.Merges = pick(h, nil, map[string]string{"battery": "power"})
	h.night(sortedReviews(h.shop), h.IntN(2) == 0)
}

func (h *history) collect() {
	h.T.Log("gc")
	h.GC(gc.Options{KeepRuns: 1 + h.IntN(3)})
	for id := range h.erased {
		require.False(h.T, strings.HasPrefix(id, "Quill") && h.Holds(id), "%s is still in the store", id)
	}
}

func (h *history) mishap() {
	script := pick(h,
		`rm -rf latest`,
		`rm -rf latest; echo runs/x > latest`,
		`rm -rf latest; ln -s runs/$(ls runs | head -1) latest`,
		`rm -f aspectmill.json compacted.json`,
		`cp -RL . ../copy; rm -rf ./*; mv ../copy/* .; rm -r ../copy`,
	)
	h.T.Log(script)
	shell(h.Job, script)
}

// check compares the tables with the model, and the warehouses with the tables. The tardy one misses most nights.
func (h *history) check(last bool) {
	run, tables := latest(h.Job), map[string][]string{}
	for _, table := range []string{"reviews", "statements", "pairs", "categories"} {
		tables[table] = h.Lines(table)
	}
	reviews, pairs, wantPairs := map[string]modelReview{}, []string{}, []string{}
	for _, line := range tables["reviews"] {
		r := decode[modelReview](h.T, line)
		require.NotContains(h.T, reviews, r.ID)
		reviews[r.ID] = r
	}
	require.Equal(h.T, h.corpus, reviews)
	for _, line := range tables["pairs"] {
		pair := decode[schemas.Pair](h.T, line)
		pairs = append(pairs, fmt.Sprintf("%s %s The %s is %s", pair.ReviewID, pair.UserID, *cmp.Or(pair.AspectText, &pair.Aspect), pair.Opinion))
	}
	for _, r := range h.corpus {
		sentence, _, _ := strings.Cut(r.Text, ".")
		wantPairs = append(wantPairs, r.ID+" "+r.User+" "+sentence)
	}
	require.ElementsMatch(h.T, wantPairs, pairs)

	h.nightly.load(h.Job, run, tables)
	if last || h.tardy.run == "" || h.IntN(5) == 0 {
		h.tardy.load(h.Job, run, tables)
	}
}

func decode[T any](t *testing.T, line string) (row T) {
	require.NoError(t, json.Unmarshal([]byte(line), &row))
	return row
}

// warehouse holds the tables that have rows for each review, as sorted JSON lines.
type warehouse struct {
	run    string
	tables map[string][]string
}

// load takes only the rows of the reviews that the delta lists, and must then equal the published tables.
func (w *warehouse) load(j *jobtest.Job, run *results.Run, published map[string][]string) {
	if w.run == "" {
		w.run, w.tables = run.Run, maps.Clone(published)
	}
	delta, err := deltaSince(j, w.run)
	require.NoError(j.T, err)
	listed := func(line string) bool { return delta[decode[schemas.DeltaRow](j.T, line).ReviewID] != "" }
	for table, lines := range published {
		rows := slices.DeleteFunc(slices.Clone(w.tables[table]), listed)
		for _, line := range lines {
			if listed(line) {
				rows = append(rows, line)
			}
		}
		slices.Sort(rows)
		require.Equal(j.T, strings.Join(lines, ""), strings.Join(rows, ""), "%s, loaded since %s", table, w.run)
		w.tables[table] = rows
	}
	w.run = run.Run
}
