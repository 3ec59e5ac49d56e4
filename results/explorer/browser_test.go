package explorer_test

import (
	"encoding/csv"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/jobtest"
	"aspectmill/internal/testbed/browsertest"
	"aspectmill/internal/themes"
)

// figure reads the first number in some text.
func figure(t *testing.T, text string) int {
	t.Helper()
	n, err := strconv.Atoi(strings.ReplaceAll(regexp.MustCompile(`\d[\d,]*`).FindString(text), ",", ""))
	require.NoError(t, err, text)
	return n
}

func (x explored) inChromium(t *testing.T) {
	browser := browsertest.Start(t)
	for name, address := range map[string]string{"report": x.offline, "explorer": x.url} {
		t.Run(name, func(t *testing.T) {
			p := browsertest.Open(browser, t, address, 1280)
			x.figuresAgreeWithSQL(t, p)
			x.figuresOpenToTheirOwnReviews(t, p)
			backUndoesEachStep(t, p)
			theViewStaysOpen(t, p)
			theFocusStaysInSight(t, p)
			shared := browsertest.Open(browser, t, address+"#items.find=tamber&items.sort=rating", 360)
			assert.Equal(t, []string{"tamber", "ascending"}, []string{shared.Eval(`document.querySelector("#items input").value`), shared.Eval(`document.querySelector("#items [aria-sort]").ariaSort`)})
			onAPhone(t, shared)
		})
	}
	t.Run("the explorer's own", func(t *testing.T) { x.exploring(t, browsertest.Open(browser, t, x.url, 1280)) })
}

func (x explored) figuresAgreeWithSQL(t *testing.T, p browsertest.Tab) {
	for hash, where := range map[string]string{"-": "true", "kept.verified=true": "verified = 'true'"} {
		p.Go(hash)
		assert.Equal(t, x.db.count(t, "reviews WHERE NOT copy AND "+where), figure(t, p.Text("#facts")))
		counts, links := p.Texts(".headline .count"), strings.Split(p.Eval(`[...document.querySelectorAll(".headline .entry a")].map((a) => Object.values(a.view).filter(Boolean).reverse().join(":"))`), ",")
		require.Greater(t, len(counts), 20)
		for i, text := range counts {
			assert.Equal(t, x.db.count(t, "said WHERE topic SIMILAR TO '(aspect|theme:.*):' || ? AND NOT copy AND "+where, links[i]), figure(t, text), links[i])
		}
		p.Press("#items input", "hp-0001")
		assert.Equal(t, x.db.count(t, "reviews WHERE item_id = 'HP-0001' AND "+where), figure(t, p.Text("#items td.number")), "an item within which the column varies")
		p.Click("#aspects .headline a", "battery")
		complaints := x.db.count(t, "said WHERE topic = 'aspect:problem:battery' AND NOT copy AND "+where)
		assert.Equal(t, fmt.Sprintf("Complaints · %d reviews", complaints), p.Text("dialog .tabs a"))
	}
}

func (x explored) figuresOpenToTheirOwnReviews(t *testing.T, p browsertest.Tab) {
	p.Go("item=HP-0002")
	p.Click("dialog .changes a", "Rude service")
	assert.Regexp(t, `in \d+ of \d+ reviews since \d+ May 2026`, p.Text("#detail-facts"))
	for _, source := range p.Texts("dialog cite") {
		assert.Regexp(t, `Tamber Studio 2 · .*(May|Jun) 2026`, source)
	}
	p.Go("item=HP-0002")
	p.Click("dialog .ranking a", "service")
	require.NotEmpty(t, p.Texts("dialog .quotes li"))
	assert.Regexp(t, `^On Tamber Studio 2 · `, p.Text("#detail-facts"))
	assert.Equal(t, x.db.count(t, "said WHERE item_id = 'HP-0002' AND name = ? AND topic LIKE '%:problem:%'", p.Text("dialog h2")), figure(t, p.Text("dialog .reviews h3")))
}

func backUndoesEachStep(t *testing.T, p browsertest.Tab) {
	p.Go("-")
	names := p.Texts(".lead a")[:2]
	for _, name := range names {
		p.Click(".lead a", name)
		p.Click("dialog .close", "")
	}
	p.Press("#themes input", "batt")
	p.Click("#themes th button", "Stars")
	p.Back()
	assert.Equal(t, "#themes.find=batt", p.Eval("location.hash"))
	p.Back()
	assert.Len(t, p.Texts("#themes tbody tr"), 12)
	for _, name := range slices.Backward(names) {
		require.False(t, p.IsOpen())
		p.Back()
		require.True(t, p.IsOpen())
		assert.Equal(t, name, p.Text("dialog h2"))
		p.Back()
	}
}

func theViewStaysOpen(t *testing.T, p browsertest.Tab) {
	link, outside := p.Locate(".lead a", ""), browsertest.Point{X: 5, Y: 400}
	p.Mouse(link, link, 1)
	p.Mouse(link, link, 2)
	require.True(t, p.IsOpen(), "after a double click")
	p.Mouse(p.Locate("dialog blockquote", ""), outside, 1)
	require.True(t, p.IsOpen(), "after a drag")
	p.Mouse(outside, outside, 1)
	assert.False(t, p.IsOpen())
}

func theFocusStaysInSight(t *testing.T, p browsertest.Tab) {
	p.Go("themes.rows=60")
	p.Press("#themes tr:last-child a", "")
	for range len(p.Texts("#themes tbody tr")) {
		p.Press("", kb.Tab, chromedp.ModifierShift)
		require.Equal(t, "true", p.Eval(`document.activeElement.getBoundingClientRect().top >= document.querySelector("nav").getBoundingClientRect().bottom`))
	}
}

// brokenWords lists the words of links that run over two lines.
const brokenWords = `[...document.querySelectorAll("a")].flatMap((a) => [...a.textContent.matchAll(/[a-z]{3,}/gi)].filter((word) => {
	const range = new Range();
	range.setStart(a.firstChild, word.index), range.setEnd(a.firstChild, word.index + word[0].length);
	return range.getClientRects().length > 1;
}))`

func onAPhone(t *testing.T, p browsertest.Tab) {
	assert.Equal(t, "true", p.Eval("document.documentElement.scrollWidth <= 360"))
	assert.Equal(t, []string{"What changed", "What to fix first"}, p.Texts("#overview h2")[:2])
	for _, view := range []string{"item=HP-0002", "aspect=battery"} {
		p.Go(view)
		assert.Empty(t, p.Eval(brokenWords))
		assert.Equal(t, "true", p.Eval(`(dialog.scrollTop = 9999, dialog.scrollTop > 0 && dialog.scrollWidth <= dialog.clientWidth)`))
		assert.Equal(t, "true", p.Eval(`(box => box.top >= 0 && box.bottom < 100)(dialog.querySelector(".close").getBoundingClientRect())`), "Close is in reach")
	}
	assert.Contains(t, p.Text("dialog .tabs [aria-current]"), "Complaints")
}

func (x explored) exploring(t *testing.T, p browsertest.Tab) {
	p.Click(".stars button", "1")
	p.Click(".stars button", "2")
	p.Press(`select[name="kept.verified"]`, "t")
	p.Press(`input[name="from"]`, "01012026")
	const where = "NOT copy AND rating <= 2 AND verified = 'true' AND time >= '2026-01-01'"
	p.Click("#facts a", "")
	total := x.db.count(t, "reviews WHERE "+where)
	p.Click("dialog .pager button", "Next")
	assert.Equal(t, fmt.Sprintf("21 to 40 of %d", total), p.Text("dialog .pager span"))
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(p.Download("dialog .csv", ""), "\ufeff"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 21)
	assert.Equal(t, 1, x.db.count(t, "reviews WHERE review_id = ? AND text = ? AND "+where, rows[1][0], rows[1][5]))

	p.Go("reviews=1&item=" + url.QueryEscape(oddItem))
	assert.Contains(t, p.Text("dialog blockquote"), markup)
	assert.Equal(t, "0", p.Eval("document.images.length"))
	assert.Contains(t, p.Download("dialog .csv", ""), `"'=1+1"`)

	p.Go("-")
	p.Press(`#controls input`, "no cable came with it"+kb.Enter)
	assert.Contains(t, p.Text("dialog mark"), "cable")

	p.Go("item=HP-0001")
	p.Click("dialog a", "Compare with another")
	p.Press(`dialog input[name="b"]`, "HP-0003"+kb.Enter)
	assert.Equal(t, []string{"Quillon Drift 2", "Orvane Metro 2", "Beyond chance", "Within chance"}, p.Texts("dialog h3"))
	count := figure(t, p.Text("dialog td:has(a) .muted"))
	p.Click("dialog td a", "")
	assert.Equal(t, count, figure(t, p.Text("dialog .reviews h3")))

	p.Go("-")
	p.Click(".lead a", "")
	p.Click("dialog button", "Wrong match")
	p.Click("dialog summary", "Correct")
	p.Click(`dialog input[name="hide"]`, "")
	edits, err := themes.ParseEdits([]byte(p.Download("dialog button", "Download themes.yaml")))
	require.NoError(t, err)
	require.Len(t, edits, 2, "the run's own theme, and the correction")
	assert.True(t, edits[1].Hide)
	assert.Equal(t, 1, x.db.count(t, "(SELECT DISTINCT review_id FROM statements WHERE theme_id = ? AND review_id = ?)", edits[1].ID, edits[1].NotReviews[0]))

	p.Go("stars=9")
	assert.Contains(t, p.Text("[role=alert]"), "from 1 to 5")
	p.Go("-")
	assert.NotEmpty(t, p.Texts(".lead a"))
}

func TestThePageAsksForTheTokenAndCopesWithBareText(t *testing.T) {
	const token = "a-token-for-this-test"
	j := jobtest.Write(jobtest.New(t), slices.Repeat([]map[string]string{{"text": "The strap is flimsy."}}, 12))
	j.Run()
	p := browsertest.Open(browsertest.Start(t), t, serve(t, j.Out, token).url, 1280)
	assert.Equal(t, "This server needs its token.", p.Text("main"))
	p.Press("#tools input", token+kb.Enter)
	p.Click("#overview a", "strap")
	assert.Len(t, p.Texts("dialog .quotes li"), 12)
}

func TestAViewNamesOnlyTheFiltersThatItsFiguresFollow(t *testing.T) {
	var rows []row
	for i := range 12 {
		rows = append(rows, row{ID: fmt.Sprint("r", i), ItemID: []string{"lamp", "desk", "desk"}[i%3], Rating: 2, Text: "The strap is flimsy."})
	}
	j := jobtest.Write(jobtest.New(t), rows)
	j.Run()
	p := browsertest.Open(browsertest.Start(t), t, serve(t, j.Out, "").url+"#only=lamp&stars=2&compare=item&a=lamp&b=desk", 1280)
	assert.Equal(t, "Two sets of reviews side by side · Only stars: 2", p.Text("#detail-facts"))
	p.Go("only=lamp&item=desk")
	assert.Equal(t, "8 reviews · 2 ★", p.Text("#detail-facts"))
	p.Go("only=lamp&aspect=strap")
	assert.Regexp(t, `^4 of 4 reviews .* Only item: lamp$`, p.Text("#detail-facts"))
}
