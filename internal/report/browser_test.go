package report_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/report"
	"aspectmill/internal/testbed/demo"
	"aspectmill/internal/testbed/proctest"
)

// startChromium returns a browser, or skips the test where there is none.
func startChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	proctest.Need(t, "Chromium", err)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

// tab is an open report. An exception, a refused script or a request for anything else fails its test.
type tab struct {
	*testing.T
	ctx context.Context
}

func open(browser context.Context, t *testing.T, d report.Data, width int64) tab {
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(path, []byte(render(t, d)), 0o600))
	ctx, cancel := chromedp.NewContext(browser)
	var faults sync.Map
	t.Cleanup(func() {
		cancel()
		for fault := range faults.Range {
			t.Error(fault)
		}
	})
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			faults.Store(event.ExceptionDetails.Exception.Description, true)
		case *log.EventEntryAdded:
			faults.Store(event.Entry.Text, true)
		case *network.EventRequestWillBeSent:
			if event.Request.URL != "file://"+path {
				faults.Store("a request for "+event.Request.URL, true)
			}
		}
	}))
	page := tab{t, ctx}
	page.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate("file://"+path))
	return page
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	require.NoError(p, chromedp.Do(p.ctx, steps...))
}

// await waits until an expression is true.
func (p tab) await(expression string) {
	p.Helper()
	_, err := chromedp.Run(p.ctx, chromedp.Poll[bool](expression, chromedp.WithPollingInterval(20*time.Millisecond)))
	require.NoError(p, err, expression)
}

func (p tab) eval(expression string) string {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	require.NoError(p, err)
	return value
}

func (p tab) text(selector string) string {
	p.Helper()
	return p.eval("document.querySelector(`" + selector + "`).innerText")
}

// press puts the focus on an element and types.
func (p tab) press(selector, keys string) {
	p.Helper()
	p.eval("document.querySelector(`" + selector + "`).focus()")
	p.do(chromedp.KeyEvent(keys))
}

const dialogIsOpen = `document.querySelector("dialog").open`

func plainQuote(s string) report.Quote { return report.NewQuote(s, span(s, s)) }

// everything is the demo's report, with a made-up figure in every other section.
func everything() report.Data {
	d := build(demoReviews(), "brand")
	quotes := []report.Quote{plainQuote("The battery is weak.")}
	d.Changes = []report.Change{{ItemID: demo.FaultyItem, ItemName: d.Items[0].Name, Aspect: "battery", Period: "since 1 Jun 2026", Before: 0.03, After: 0.19, Quotes: quotes}}
	d.Categories = []report.Category{{Name: "power", Sentences: 9, Examples: []report.Quote{{Parts: []report.Part{{Text: "battery", Attention: 0.9}}}}}}
	d.Items[2].Categories = []report.ItemCategory{{Name: "power", Positive: 3, Negative: 1}}
	d.Ratings = &report.Ratings{
		HeldOut: 100, Model: 0.5, Biases: 1, Mean: 1.2, Gain: 0.5, Margin: 0.1, Curve: []report.Epoch{{Train: 1, Validation: 1}, {Train: 0.4, Validation: 0.5}},
		Example: &report.Explanation{ItemName: "Drift", Rating: 3, Base: 4, Aspects: []report.Contribution{{Aspect: "battery", Stars: -1, ItemQuotes: quotes}}},
	}
	var venn report.Venn
	venn.Add("soft", 3, true, false, true)
	d.Sources = venn.Sources()
	d.Stages = []report.Stage{{Name: "parse", Seconds: 2, Tasks: 3}}
	return d
}

func TestInChromium(t *testing.T) {
	browser := startChromium(t)

	t.Run("every section, by keyboard", func(t *testing.T) {
		p := open(browser, t, everything(), 1280)
		assert.Equal(t, "Overview\nAspects\nItems\nCategories\nRatings\nExtraction\nRun", p.text("nav"))
		assert.Contains(t, p.text("#overview"), "Complaints about battery on Quillon Drift 2 rose from 3% to 19% of reviews")
		assert.Contains(t, p.text("#ratings"), "50.0% lower")
		assert.Equal(t, "true", p.eval(`[...document.querySelectorAll(".headline h2")].every(h => h.getBoundingClientRect().bottom < 600)`))

		p.press("#aspects input", "batt\t\t\t\t"+kb.Enter) // past three sortable headers
		p.await(dialogIsOpen)
		assert.Equal(t, "battery", p.text("dialog h2"))
		assert.Equal(t, "battery", p.text("dialog mark.aspect"))
		assert.Contains(t, p.text("dialog"), "Worst items")
		p.await(`Chart.getChart(document.querySelector("dialog canvas")).data.datasets[1].data.some(share => share > 0)`)
		p.do(chromedp.KeyEvent(kb.Escape))
		p.await("!" + dialogIsOpen + ` && document.activeElement.innerText === "battery"`)

		p.press("#items input", "hp-0003")
		p.press("#items tbody a", kb.Enter)
		p.await(dialogIsOpen)
		assert.Equal(t, "Orvane Metro 2", p.text("dialog h2"))
		assert.Contains(t, p.text("dialog"), "Weaknesses")
		assert.Regexp(t, `power\s+4\s+75%`, p.text("dialog"))
	})

	t.Run("narrowed by a facet, and dark", func(t *testing.T) {
		p := open(browser, t, everything(), 1280)
		p.press("select", "T")
		p.await(`document.querySelector("#facts").innerText.startsWith("brand: Tamber")`)
		assert.Contains(t, p.text("#items"), "Tamber Studio 2")
		assert.NotContains(t, p.text("#overview")+p.text("#items"), "Quillon")
		p.press("#theme", kb.Enter)
		assert.Equal(t, "rgb(20, 22, 26)", p.eval("getComputedStyle(document.body).backgroundColor"))
	})

	t.Run("on a phone", func(t *testing.T) {
		p := open(browser, t, everything(), 360)
		assert.Equal(t, "true", p.eval("document.documentElement.scrollWidth <= 360"))
		for _, view := range []string{"aspect=battery", "item=" + demo.FaultyItem} {
			p.eval(`(location.hash = "` + view + `", followAddress())`)
			assert.Equal(t, "true", p.eval(`(d => d.open && d.scrollWidth <= d.clientWidth)(document.querySelector("dialog"))`))
		}
	})

	t.Run("text stays text", func(t *testing.T) {
		const markup = `</script><!--<img src=x onerror=alert(1)>`
		reviews := shop()
		for i := range reviews {
			reviews[i].ItemID, reviews[i].ItemName, reviews[i].Kept[0] = markup, markup, markup
		}
		d := build(reviews, markup)
		aspect(t, d.Corpus, "tone").Praise.Quotes[0] = plainQuote(markup)
		d.Input.Items = 5000
		p := open(browser, t, d, 1280)
		assert.Contains(t, p.text("#overview"), markup)
		assert.Contains(t, p.text("#items"), "Only the 1 most reviewed of 5,000 items")
		p.press("#items tbody a", kb.Enter)
		p.await(dialogIsOpen)
		assert.Equal(t, markup, p.text("dialog h2"))
		assert.Equal(t, "0", p.eval("document.images.length"))
	})

	t.Run("with nothing found", func(t *testing.T) {
		p := open(browser, t, build(nil), 1280)
		assert.Equal(t, "Overview\nRun", p.text("nav"))
		assert.Contains(t, p.text("#overview"), "These reviews have no ratings.")
	})
}
