// Package browsertest drives pages in headless Chromium.
package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/testbed/proctest"
)

// Start returns a browser, or skips the test where there is none.
func Start(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	proctest.Need(t, "Chromium", err)
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

// Tab is an open page. An exception, a refused script or a request for anything outside its address fails its test.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// Open shows a page in a window of some width, and waits until it has settled.
func Open(browser context.Context, t *testing.T, url string, width int64) Tab {
	ctx, cancel := chromedp.NewContext(browser)
	var faults sync.Map
	t.Cleanup(func() {
		cancel()
		for fault := range faults.Range {
			t.Error(fault)
		}
	})
	own, _, _ := strings.Cut(url, "#")
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			faults.Store(event.ExceptionDetails.Exception.Description, true)
		case *log.EventEntryAdded:
			if event.Entry.Source != log.EntrySourceNetwork && event.Entry.Level != log.EntryLevelVerbose { // a refusal by the API is for the page to show
				faults.Store(event.Entry.Text, true)
			}
		case *network.EventRequestWillBeSent:
			if to := event.Request.URL; !strings.HasPrefix(to, own) && !strings.HasPrefix(to, "data:") {
				faults.Store("a request for "+to, true)
			}
		}
	}))
	tab := Tab{t, ctx}
	tab.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate(url))
	return tab
}

// do takes some steps, and waits until the page has all that it asked for.
func (p Tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, steps...))
	p.Await("true")
}

// Await waits until an expression is true, and the page is not busy.
func (p Tab) Await(expression string) {
	p.t.Helper()
	_, err := chromedp.Run(p.ctx, chromedp.Poll[bool](`document.body.ariaBusy === "false" && Boolean(`+expression+")", chromedp.WithPollingInterval(20*time.Millisecond)))
	require.NoError(p.t, err, expression)
}

// Eval returns the value of an expression, as text.
func (p Tab) Eval(expression string) string {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	require.NoError(p.t, err, expression)
	return value
}

// Find returns an expression for the first element that matches a selector and holds some words.
func Find(selector, words string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find((node) => node.textContent.includes(%q))", selector, words)
}

// Text returns what the first element that matches a selector says.
func (p Tab) Text(selector string) string {
	p.t.Helper()
	return p.Eval(Find(selector, "") + ".innerText")
}

// Texts returns what each of them says.
func (p Tab) Texts(selector string) (texts []string) {
	p.t.Helper()
	require.NoError(p.t, json.Unmarshal([]byte(p.Eval(fmt.Sprintf("JSON.stringify([...document.querySelectorAll(%q)].map((node) => node.innerText))", selector))), &texts))
	return texts
}

// Go changes the address after its "#".
func (p Tab) Go(hash string) {
	p.t.Helper()
	p.Eval(fmt.Sprintf("go(%q)", "#"+hash))
	p.Await("true")
}

// Back presses the browser's button.
func (p Tab) Back() {
	p.t.Helper()
	p.Await(fmt.Sprintf("location.hash !== %q", p.Eval("(history.back(), location.hash)")))
}

// Press puts the focus on an element, if one is named, and types.
func (p Tab) Press(selector, keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	if selector != "" {
		p.Eval(Find(selector, "") + ".focus()")
	}
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// Point is a place in the window.
type Point struct{ X, Y float64 }

// Locate scrolls to the first element that matches a selector and holds some words, and returns a place just inside it.
func (p Tab) Locate(selector, words string) (at Point) {
	p.t.Helper()
	found := p.Eval(`((node) => (node.scrollIntoView({block: "center"}), JSON.stringify(node.getClientRects()[0])))(` + Find(selector, words) + ")")
	require.NoError(p.t, json.Unmarshal([]byte(found), &at))
	return Point{at.X + 5, at.Y + 8}
}

// Click clicks there.
func (p Tab) Click(selector, words string) {
	p.t.Helper()
	at := p.Locate(selector, words)
	p.Mouse(at, at, 1)
}

// Mouse presses the button at one place and lets go at another. A count of 2 is the second half of a double click.
func (p Tab) Mouse(down, up Point, count int) {
	p.t.Helper()
	p.do(chromedp.MouseEvent(chromedp.MousePressed, down.X, down.Y, chromedp.ButtonLeft, chromedp.ClickCount(count)),
		chromedp.MouseEvent(chromedp.MouseReleased, up.X, up.Y, chromedp.ButtonLeft, chromedp.ClickCount(count)))
}

// Download clicks a button, and returns the file that it offers.
func (p Tab) Download(selector, words string) string {
	p.t.Helper()
	p.Eval(`(window.offered = undefined, download = (name, type, content) => { window.offered = content; })`)
	p.Click(selector, words)
	p.Await("window.offered !== undefined")
	return p.Eval("window.offered")
}

// IsOpen reports whether a view is open over the page.
func (p Tab) IsOpen() bool { return p.Eval(`document.querySelector("dialog").open`) == "true" }
