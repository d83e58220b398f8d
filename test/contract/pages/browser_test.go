//go:build contract

// Package pages reads eki's pages in Chromium.
package pages

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"eki/test/rig"
)

// browser is one tab. The test fails if a script throws, or a page breaks its own policy.
type browser struct {
	*rig.Rig
	ctx context.Context

	mu       sync.Mutex
	requests []string
	faults   []string
}

func newBrowser(r *rig.Rig) *browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.WindowSize(1360, 900), chromedp.DisableGPU, chromedp.UserDataDir(r.Root+"/chromium"), chromedp.WSURLReadTimeout(rig.Patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.NoInheritEnv, chromedp.Env(append(r.Environ(), "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:")...),
	)
	b := &browser{Rig: r}
	allocator, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	var closeTab context.CancelFunc
	b.ctx, closeTab = chromedp.NewContext(allocator, chromedp.WithListener(b.observe))
	r.T.Cleanup(func() {
		closeTab()
		closeBrowser()
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, fault := range b.faults {
			r.T.Error(fault)
		}
	})
	b.do(chromedp.EmulateViewport(1360, 900))
	return b
}

func (b *browser) observe(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, event.Request.URL)
	case *runtime.EventExceptionThrown:
		b.faults = append(b.faults, (&chromedp.ExceptionError{ExceptionDetails: event.ExceptionDetails}).Error())
	case *log.EventEntryAdded:
		if event.Entry.Source == "security" {
			b.faults = append(b.faults, event.Entry.Text)
		}
	}
}

// expectRequestsOnlyTo also fails if there were none, as then it has seen nothing.
func (b *browser) expectRequestsOnlyTo(prefixes ...string) {
	b.T.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	stray := slices.ContainsFunc(b.requests, func(url string) bool {
		return !slices.ContainsFunc(append(prefixes, "data:"), func(prefix string) bool { return strings.HasPrefix(url, prefix) })
	})
	if stray || len(b.requests) == 0 {
		b.T.Errorf("the pages asked for %q", b.requests)
	}
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.T.Helper()
	b.Check(chromedp.Do(b.ctx, actions...))
}

func (b *browser) open(url string) { b.do(chromedp.Navigate(url)) }

func (b *browser) press(key string) { b.do(chromedp.KeyEvent(key)) }

// click uses the mouse, so that it works with scripts off.
func (b *browser) click(selector string) {
	b.T.Helper()
	point, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](`{
		const element = document.querySelector('`+selector+`');
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2] }`))
	b.Check(err)
	b.do(chromedp.MouseClickXY(point[0], point[1]))
}

const shorthands = `const $ = s => document.querySelector(s), all = s => [...document.querySelectorAll(s)],
	text = s => $(s).textContent, box = s => $(s).getBoundingClientRect(), style = s => getComputedStyle($(s));`

// await waits until each JavaScript expression is true.
func (b *browser) await(expressions ...string) {
	b.T.Helper()
	for _, expression := range expressions {
		b.Await(expression, func() bool {
			holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{"+shorthands+"Boolean("+expression+")}"))
			return holds
		})
	}
}

func (b *browser) prefer(scheme string) {
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	b.Check(err)
}

func (b *browser) disableScripts() {
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.Check(err)
}
