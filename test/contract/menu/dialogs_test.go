//go:build contract && linux

package menu

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"eki/backend/api"
	"eki/test/rig"
)

func TestAskStreamsFollowsUpAndCopies(t *testing.T) {
	d := newDesktop(t)
	d.UseServer("local")
	d.startScreen()
	d.startMenu()
	d.click("Ask…")
	d.dialog("Ask eki").says("No folder, now").enter("hello model: say early model: hold g model: say late")
	answer := d.dialog("eki's answer")
	answer.awaitText("]\n\nearly")
	d.Model.Gate("g").Open()
	d.awaitState("1", api.Done)
	first := d.Show("1").Answer
	answer.awaitText("]\n\n" + first)

	d.click("Ask…")
	d.dialog("Ask eki").says("Follow up").enter("more model: say again")
	answer = d.dialog("eki's answer")
	answer.awaitText("]\n\nagain")
	answer.leave("Escape")
	if run := d.Show("2"); run.Thread != 1 {
		t.Errorf("the follow-up is in thread %s", run.Thread)
	}
	d.click("Recent answers", "#1 ", "Copy")
	d.Await("the answer on the clipboard", func() bool { return d.clipboard() == first })

	long := strings.Repeat("駅é", 2000)
	d.Must("run", "-d", "--", "sh", "-c", "echo "+long+"; sleep 1000")
	d.click("▸ #3", "Open")
	d.dialog("eki's answer").awaitText("\n" + long + "\n")
}

func TestTheClipboardIsShownAndSentOnlyOnReturn(t *testing.T) {
	d := newDesktop(t)
	d.UseServer("local")
	d.startScreen()
	d.startMenu()
	d.Write("copied", "panic: nil_map <b>\n")
	d.Sh("xclip -selection clipboard copied >/dev/null 2>&1")
	d.Await("the copy", func() bool { return d.clipboard() != "" })
	d.click("Ask about the clipboard")
	d.dialog("Ask eki").says("panic: nil__map <b>").leave("Escape")
	d.click("Ask about the clipboard")
	d.dialog("Ask eki").enter("why? model: say because")
	d.dialog("eki's answer").awaitText("]\n\nbecause")
	if turns := d.Model.Turns(); len(turns) != 1 || !strings.Contains(fmt.Sprint(turns), "panic: nil_map <b>") {
		t.Errorf("the model got %v", turns)
	}
}

func TestAnAppWithABarePathFindsTheUsersAgentAndTools(t *testing.T) {
	d := newDesktop(t)
	// Under a name that nothing on the machine has.
	d.Config("discover = false")
	d.UseClaude(rig.Unconfined, "command = 'my-agent'")
	d.Link("my-agent", d.Bin+"/claude")
	d.Write(d.Bin+"/my-compiler", "#!/bin/sh\necho compiled with $GOFLAGS\n")
	d.Write(d.Home+"/.profile", "export GOFLAGS=-mod=mod PATH="+d.Sh(`echo "$PATH"`)+"\n")
	d.startScreen()
	d.startMenu("PATH=/usr/bin:/bin")
	d.click("Ask…")
	d.dialog("Ask eki").enter("fix the failing test model: run my-compiler model: echo")
	d.dialog("eki's answer").awaitText("compiled with -mod=mod")
}

func TestAPlanIsShownConfirmedTackledAndReviewed(t *testing.T) {
	d := newDesktop(t)
	d.UseClaude(rig.Unconfined)
	d.Write(".eki.toml", "setup = 'touch prepared'\n")
	plan := "## Tasks\n### 1. Add the table\n" + rig.Does("echo hola >table.txt") + "\n"
	d.Write("i18n.md", plan+"check: test -f table.txt\n")
	d.Sh("git init -q && git add . && git commit -qm start")
	d.startScreen()
	d.startMenu()
	propose := func() dialog {
		d.click("Tackle a plan…")
		d.dialog("Choose a plan").choose(d.Path("i18n.md"))
		return d.dialog("Tackle this plan").says("Repository: "+d.Dir, "$10 a task, $50 in all", "touch prepared", "i18n-01 Add the table", "test -f table.txt")
	}
	propose().leave("Escape")
	confirmation := propose()
	d.Write("i18n.md", plan+"check: grep hola table.txt\n")
	confirmation.leave("Return")
	confirmation = d.dialog("Tackle this plan").says("grep hola table.txt")
	if tasks := rig.JSON[[]api.Task](d.Rig, "tasks"); len(tasks) != 0 {
		t.Fatalf("stored before it was confirmed: %v", tasks)
	}
	confirmation.leave("Return")

	d.seeTitle("1 for you")
	if task := rig.JSON[[]api.Task](d.Rig, "tasks")[0]; task.State != api.TaskReady {
		t.Fatalf("%s: %s", task.State, task.Reason)
	}
	d.AwaitFile(d.EkiHome.ReviewFile("i18n-01"))
	d.click("⚑ Review i18n-01 Add the table")
	if page := d.opened(); page != d.EkiHome.ReviewFile("i18n-01") || !strings.Contains(d.Read(page), "table.txt") {
		t.Errorf("opened %s", page)
	}
	d.click("Show in folder")
	if folder := d.opened(); folder != d.EkiHome.Path("reviews") {
		t.Errorf("opened %s", folder)
	}
	d.click("Open board")
	if page := d.Read(d.opened()); !strings.Contains(page, "http://127.0.0.1:") {
		t.Errorf("opened %s", page)
	}
	if tasks := rig.JSON[[]api.Task](d.Rig, "tasks"); tasks[0].State != api.TaskReady {
		t.Errorf("after opening it the task is %s", tasks[0].State)
	}
}

func TestALongPlanScrolls(t *testing.T) {
	d := newDesktop(t)
	d.UseClaude(rig.Unconfined)
	plan := bytes.NewBufferString("## Tasks\n")
	for i := 1; i <= 40; i++ {
		fmt.Fprintf(plan, "### %d. Translate <page> %[1]d\nDo it.\ncheck: make %s\n\n", i, strings.Repeat("-", 100))
	}
	d.Write("big.md", plan.String())
	d.Sh("git init -q && git add . && git commit -qm start && eki pause")
	d.startScreen()
	d.startMenu()
	d.click("Tackle a plan…")
	d.dialog("Choose a plan").choose(d.Path("big.md"))
	d.dialog("Tackle this plan").says("--list", "big-40 Translate <page> 40").leave("Down", "Return")
	d.seeTitle("40 queued (paused)")
}

func TestAskInARecentFolderInTheBackground(t *testing.T) {
	d := newDesktop(t)
	d.UseServer("local")
	d.startScreen()
	d.Must("run", "--", "true")
	d.startMenu()
	d.click("Ask…")
	d.dialog("Ask eki").leave("shift+Tab", "space")
	d.dialog("Folder and timing").leave("End", "Return")
	d.dialog("Ask eki").says(d.Dir+", now").leave("shift+Tab", "space")
	d.dialog("Folder and timing").leave("End", "Home", "Return")
	d.dialog("Ask eki").says(d.Dir + ", in the background").enter("hello")
	d.dialog("eki's answer")
	if run := d.Show("2"); run.Dir != d.Dir || !run.Background {
		t.Errorf("got %+v", run)
	}
}

// notifications is the desktop's org.freedesktop.Notifications.
type notifications chan string

func (n notifications) Notify(_ string, _ uint32, _, summary, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n <- summary + body
	return 1, nil
}

func (notifications) GetServerInformation() (name, vendor, version, spec string, err *dbus.Error) {
	return "test", "test", "1", "1.2", nil
}

func TestNothingNotifiesUntilItIsSwitchedOn(t *testing.T) {
	d := newDesktop(t)
	d.UseServer("local")
	shown := make(notifications, 10)
	d.Check(d.bus.Export(shown, "/org/freedesktop/Notifications", "org.freedesktop.Notifications"))
	_, err := d.bus.RequestName("org.freedesktop.Notifications", 0)
	d.Check(err)
	d.startScreen()
	d.startMenu()
	d.Must("ask", "quiet")
	d.see("Recent answers", "#1 quiet")
	d.Config("notify = true")
	d.Must("ask", `what is \n in <b>?`)
	d.Await("a notification", func() bool { return len(shown) > 0 })
	if text := <-shown; text != `Answered: what is \n in <b>?` {
		t.Errorf("the first notification is %q", text)
	}
}

func TestSelfTest(t *testing.T) {
	d := newDesktop(t)
	d.startScreen()
	d.Write(d.Home+"/.profile", "exit 3")
	result := d.Launch(d.Command("eki-menu", "--self-test")).Finish()
	if result.Code != 1 || !strings.Contains(result.Stdout, "FAIL  shell") || !strings.Contains(result.Stdout, "FAIL  tray") {
		t.Errorf("with a broken profile and no tray: %+v", result)
	}
	d.Write(d.Home+"/.profile", "")
	_, err := d.bus.RequestName("org.kde.StatusNotifierWatcher", 0)
	d.Check(err)
	result = d.Launch(d.Command("eki-menu", "--self-test")).Finish()
	if result.Code != 0 || strings.Count(result.Stdout, "ok  ") != 9 {
		t.Errorf("got %+v", result)
	}
}
