//go:build contract

package pages

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"eki/backend/pages"
	"eki/test/rig"
)

// savePatch writes the page of what is staged in the rig's repository.
func savePatch(r *rig.Rig) (url string) {
	var page strings.Builder
	r.Check(pages.Patch(&page, "change.diff", []byte(r.Sh("git add -A; git diff --cached -M"))))
	r.Write(r.Root+"/page.html", page.String())
	return "file://" + r.Root + "/page.html"
}

func samplePatch(r *rig.Rig) (url string) {
	body := strings.Repeat("// Filler.\n", 80)
	r.Write("a.go", "package a\n\nvar greeting = \"hello\" + name\n"+body+"var last = 1\n")
	r.Write("old.txt", "moved\n")
	r.InitRepo()
	r.Write("a.go", "package a\n\n// Said first.\nvar greeting = \"bonjour\" + name\n"+body+"var last = 2\n")
	r.Write("b.py", strings.Repeat("print('"+strings.Repeat("wide ", 60)+"')\n", 60))
	r.Write("go.sum", "sums\n")
	r.Write("logo.png", "\x00")
	r.Sh("mv old.txt renamed.txt")
	return savePatch(r)
}

const (
	unified = `box(".del").bottom <= box(".add").top && box(".del").left == box(".add").left`
	// The changed line is level with the one that it replaces, though a new line comes before it.
	split   = `box(".del").top == box(".add:has(mark)").top && box(".del").right <= box(".add").left`
	isLight = `style("body").backgroundColor == "rgb(247, 246, 243)"`
	isDark  = `style("body").backgroundColor == "rgb(17, 19, 23)"`
	fits    = `document.documentElement.scrollWidth <= innerWidth`
)

func TestTheReviewPage(t *testing.T) {
	t.Parallel()
	b := newBrowser(rig.New(t))
	url := samplePatch(b.Rig)
	b.prefer("light")
	b.open(url)
	b.await(unified, isLight, fits,
		`all("#files a").map(a => a.title).join() == "a.go,b.py,go.sum,logo.png,renamed.txt"`,
		`all("mark").map(m => m.textContent).join() == "hello,bonjour,1,2"`,
		`style(".k").color != style(".s").color && style(".k").color != style("body").color`,
		`!$("#file-3").open && text("#file-4").includes("binary") && text("#file-5").includes("old.txt → renamed.txt")`,
	)

	atTop := func(selector string) string { return fmt.Sprintf(`Math.abs(box(%q).top - 68) < 22`, selector) }
	for _, step := range [][2]string{
		{"s", split}, {"t", isDark}, {"j", atTop("#file-1")}, {"j", atTop("#file-2") + ` && $("[aria-current]").title == "b.py"`},
		{"p", atTop("#file-1 .block + .hunk")}, {"n", `box("#file-2 .hunk").top < 100`}, {"k", atTop("#file-1")},
		{"x", `!$("#file-1").open`}, {"?", `$("#keys").open`},
	} {
		b.press(step[0])
		b.await(step[1])
	}
	b.open(url)
	b.await(split, isDark)
	b.do(chromedp.EmulateViewport(420, 800))
	b.await(fits)
	b.expectRequestsOnlyTo(url)
}

func TestTheReviewPageWithoutScripts(t *testing.T) {
	t.Parallel()
	b := newBrowser(rig.New(t))
	b.disableScripts()
	b.prefer("dark")
	b.open(samplePatch(b.Rig))
	b.await(`style("#theme").display == "none"`, unified, isDark, `$("mark") && $(".k")`)
	b.click("[for=split]")
	b.await(split)
	b.click("#file-3 summary")
	b.await(`$("#file-3").innerText.includes("sums")`)
}

// BenchmarkBrowser times a page from its address to its first frame.
func BenchmarkBrowser(b *testing.B) {
	for _, lines := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			tab := newBrowser(rig.New(b))
			tab.InitRepo()
			for file := range lines / 100 {
				tab.Write(fmt.Sprint(file, ".go"), strings.Repeat("\treturn fmt.Errorf(\"load record %d: %w\", id+1, err) // why\n", 100))
			}
			url := savePatch(tab.Rig)
			for b.Loop() {
				tab.open(url)
				_, err := chromedp.Run(tab.ctx, chromedp.Evaluate[bool](
					`new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, true)))`, chromedp.EvalAwaitPromise))
				tab.Check(err)
			}
		})
	}
}
