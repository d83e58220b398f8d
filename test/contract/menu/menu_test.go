//go:build contract && linux

package menu

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"eki/app/connect"
	"eki/backend/api"
	"eki/test/rig"
)

func (d *desktop) awaitState(id string, state api.State) {
	d.T.Helper()
	d.AwaitRun(id, func(run api.RunDetail) bool { return run.State == state })
}

func (d *desktop) icon() string { return fmt.Sprint(d.property("IconPixmap")) }

func (d *desktop) enqueue(count int) {
	client := d.Client()
	for range count {
		_, err := client.Submit(d.T.Context(), api.Submission{Caller: d.Caller(), Command: []string{"true"}})
		d.Check(err)
	}
}

func TestCountsPauseCancelAndRunNow(t *testing.T) {
	d := newDesktop(t)
	d.Config("[gate]\nfree_disk_gb = 1e9")
	d.startMenu()
	icons := map[string]bool{}
	reach := func(title string) {
		t.Helper()
		d.seeTitle(title)
		icons[d.icon()] = true
	}
	reach("Nothing to do")
	d.see("Memory ")
	d.see("No agent or model found")

	held := d.Must("run", "-d", "-b", "--", "sleep", "1000")
	reach("1 queued")
	d.see("Holding background work: ")
	d.see("⋯ #1 sleep 1000", "Waiting: room")
	d.click("⋯ #1", "Run now")
	reach("1 running")

	d.click("Pause")
	reach("1 running (paused)")
	waiting := d.Must("run", "-d", "--", "echo", "snake_case")
	d.see("⋯ #2 echo snake__case", "Waiting: the queue is paused")
	d.click("⋯ #2", "Run now")
	d.menu.Await("run 2 is still waiting: the queue is paused")
	d.click("▸ #1", "Cancel")
	d.awaitState(held, api.Cancelled)
	d.seeTitle("1 queued (paused)")
	d.click("Resume")
	d.awaitState(waiting, api.Done)
	d.seeTitle("Nothing to do")
	if len(icons) != 4 {
		t.Errorf("four states showed %d icons", len(icons))
	}
}

func TestALateClickNeverCancelsTheRunThatTookItsPlace(t *testing.T) {
	d := newDesktop(t)
	d.startMenu()
	d.Must("pause")
	d.enqueue(1000)
	d.seeTitle("1000 queued (paused)")
	d.see("992 more queued")
	first, third := d.see("⋯ #1 ", "Cancel"), d.see("⋯ #3 ", "Cancel")
	d.Must("cancel", "1")
	d.see("⋯ #9 ")
	d.send(first, "clicked")
	d.send(third, "clicked")
	d.seeTitle("998 queued (paused)")
	for id, want := range map[string]api.State{"2": api.Queued, "3": api.Cancelled, "4": api.Queued} {
		if got := d.Show(id).State; got != want {
			t.Errorf("run %s is %s, want %s", id, got, want)
		}
	}
	if lines := strings.Count(d.layout().outline(""), "\n"); lines > 70 {
		t.Errorf("the menu has %d lines", lines)
	}
}

func TestTheMenuOutlivesItsEngine(t *testing.T) {
	d := newDesktop(t)
	d.startMenu()
	id := d.Must("run", "-d", "--", "sleep", "1000")
	worker := d.Worker(id)
	d.seeTitle("1 running")
	working := d.icon()

	d.Must("engine", "stop")
	d.seeTitle("Engine unreachable")
	if _, err := connect.Dial(d.EkiHome); err == nil || d.icon() == working {
		t.Error("a stopped engine is running, or looks as if it were")
	}
	d.Must("engine", "start")
	d.seeTitle("1 running")

	d.Must("engine", "stop")
	d.click("Start the engine")
	d.seeTitle("1 running")

	killed := d.Engine()
	d.Kill(killed)
	d.Await("the menu to start another engine", func() bool { return d.Engine() != killed && d.Engine().Signal(0) })
	d.click("Pause")
	d.seeTitle("1 running (paused)")

	d.click("Quit")
	if result := d.menu.Finish(); result.Code != 0 || !worker.Signal(0) || !d.Engine().Signal(0) {
		t.Errorf("after Quit: %+v, worker alive: %t", result, worker.Signal(0))
	}
}

func TestTheMenuStartsAfreshWhenItsFolderIsDeleted(t *testing.T) {
	d := newDesktop(t)
	d.startMenu()
	d.Sh("eki engine stop; rm -r ~/.eki")
	d.click("Start the engine")
	d.seeTitle("Nothing to do")
}

func TestABrokenConfigIsShownAndASecondMenuRefused(t *testing.T) {
	d := newDesktop(t)
	d.startMenu()
	if second := d.Launch(d.Command("eki-menu")).Finish(); second.Code != 1 || !strings.Contains(second.Stderr, "already running") {
		t.Errorf("a second menu: %+v", second)
	}
	d.Config("workers = 2")
	d.Await("the config's fault", func() bool {
		d.send(node{}, "opened")
		return strings.Contains(d.layout().outline(""), "\nconfig.toml line 2: unknown key \"workers\"")
	})
}

func TestStartAtLogin(t *testing.T) {
	d := newDesktop(t)
	// As Homebrew installs it. The entry has to outlast this version.
	d.Sh(`cd; mkdir -p Cellar/eki/1.0 opt; ln -s ../Cellar/eki/1.0 opt/eki; cp "$(command -v eki-menu)" opt/eki/`)
	d.Link("eki-menu", d.Home+"/opt/eki/eki-menu")
	d.startMenu()
	for _, want := range []int32{1, 0} {
		d.click("Start at login")
		d.Await("the tick to change", func() bool { return d.see("Start at login").Properties["toggle-state"].Value() == want })
		if entries, _ := filepath.Glob(d.Home + "/.config/autostart/*.desktop"); len(entries) != int(want) {
			t.Errorf("ticked: %d, entries: %q", want, entries)
		} else if want == 1 && !strings.Contains(d.Read(entries[0]), d.Home+"/opt/eki/eki-menu") {
			t.Errorf("the entry is:\n%s", d.Read(entries[0]))
		}
	}
}

func TestUsageComesFromRuns(t *testing.T) {
	d := newDesktop(t)
	d.UseClaude(rig.Unconfined)
	d.startMenu()
	d.see("claude: no usage reported")
	d.Must("ask", "hello model: window 0.82 model: say hi")
	d.see("claude: 5 h 82%, resets ")
}

// A model server is the provider that is probed most eagerly.
func TestProvidersAreProbedWhenTheMenuIsOpenedAndNotWhenItIsRedrawn(t *testing.T) {
	d := newDesktop(t)
	var probes atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		probes.Add(1)
		fmt.Fprint(w, `{"data":[{"id":"m"}]}`)
	}))
	defer server.Close()
	d.Config("[provider.local]\ntype = 'openai'\nurl = '" + server.URL + "/v1'")
	d.startMenu()
	d.see("local: local, no limit")
	before := probes.Load()
	d.Must("pause")
	d.enqueue(3)
	d.seeTitle("3 queued (paused)")
	if more := probes.Load() - before; more != 0 {
		t.Errorf("%d more probes", more)
	}
	d.Await("a probe", func() bool {
		d.send(node{}, "opened")
		return probes.Load() > before
	})
}

func TestAFileOpensAsAReviewPage(t *testing.T) {
	d := newDesktop(t)
	d.Write("my change.patch", "--- a/x.go\n+++ b/x.go\n@@ -1 +1 @@\n-old\n+<script>alert</script>\n")
	d.Sh(`eki-menu "my change.patch"`)
	if page := d.Read(d.opened()); !strings.Contains(page, "x.go") || strings.Contains(page, "<script>alert") {
		t.Errorf("the page:\n%.500s", page)
	}
	if runs := d.Must("runs", "--json"); runs != "[]" {
		t.Errorf("opening a file queued %s", runs)
	}
	if result := d.Launch(d.Command("eki-menu", "gone.diff")).Finish(); result.Code != 1 || !strings.Contains(result.Stderr, "gone.diff") {
		t.Errorf("a missing file: %+v", result)
	}
}

func TestWithNoBusTheMenuSaysSo(t *testing.T) {
	d := newDesktop(t)
	d.Env = append(d.Env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+d.Root+"/none")
	if result := d.Launch(d.Command("eki-menu")).Finish(); result.Code != 1 || !strings.Contains(result.Stderr, "no D-Bus session") {
		t.Errorf("got %+v", result)
	}
}
