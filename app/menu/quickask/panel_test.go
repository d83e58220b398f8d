package quickask_test

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"eki/app/menu/quickask"
	"eki/backend/api"
	"eki/test/rig"
)

// user sees what a real view would: a Screen that is read again only when the panel says so.
type user struct {
	*rig.Rig
	*quickask.Panel
	visible atomic.Bool
	stale   atomic.Bool
	screen  quickask.Screen
}

func (u *user) Show()    { u.visible.Store(true) }
func (u *user) Hide()    { u.visible.Store(false) }
func (u *user) Refresh() { u.stale.Store(true) }

func newUser(t *testing.T) *user {
	t.Parallel()
	u := &user{Rig: rig.New(t)}
	u.Config("[[route.rule]]\nmatch = '^fix'\nkind = 'code'\n[[route.rule]]\nmatch = '.'\nkind = 'chat'")
	u.Panel = quickask.New(t.Context(), u.Client(), u.Environ(), func(*quickask.Panel) quickask.View { return u })
	u.Open()
	return u
}

func (u *user) see(what string, holds func(quickask.Screen) bool) quickask.Screen {
	u.T.Helper()
	defer func() {
		if u.T.Failed() {
			u.T.Logf("the panel shows %.600s", fmt.Sprintf("%+v", u.screen))
		}
	}()
	u.Await(what, func() bool {
		if u.stale.Swap(false) {
			u.screen = u.Screen()
		}
		return holds(u.screen)
	})
	return u.screen
}

func (u *user) seeText(text string) quickask.Screen {
	u.T.Helper()
	return u.see(text, func(s quickask.Screen) bool { return strings.Contains(s.Transcript, text) })
}

func (u *user) ask(text string) {
	u.Type(text)
	u.Send()
}

func (u *user) answered(answer string) quickask.Screen {
	u.T.Helper()
	return u.see("the answer "+answer, func(s quickask.Screen) bool { return s.Answer == answer && !s.Working })
}

func (u *user) runs() []api.Run { return rig.JSON[[]api.Run](u.Rig, "runs") }

func TestTheRouteShowsAndTheAnswerStreamsThroughAClosedPanelAndAKilledEngine(t *testing.T) {
	u := newUser(t)
	u.UseServer("local")
	u.Type("what is a monad? model: say first model: hold g model: say second")
	u.see("the route", func(s quickask.Screen) bool { return strings.Contains(s.Status, "local") })
	if runs := u.runs(); len(runs) != 0 {
		t.Fatalf("typing queued %v", runs)
	}
	u.Send()
	u.Send()
	if s := u.seeText("]\n\nfirst"); !s.Working || s.Draft != "" || s.Edition != 1 {
		t.Errorf("in mid-stream: %+v", s)
	}
	u.Type("half a thought")
	u.Close()
	u.Kill(u.Engine())
	u.Model.Gate("g").Open()
	s := u.see("the end", func(s quickask.Screen) bool { return !s.Working })
	_, reply, _ := strings.Cut(s.Transcript, "]\n\n")
	if u.visible.Load() || s.Draft != "half a thought" || strings.TrimSpace(reply) != s.Answer || !strings.HasSuffix(s.Answer, "second") || len(u.runs()) != 1 {
		t.Errorf("after closing: %+v", s)
	}
}

func TestAFollowUpStaysInTheThreadUntilANewOneIsStarted(t *testing.T) {
	u := newUser(t)
	u.UseServer("local")
	u.ask("hello model: say one")
	u.answered("one")
	u.ask("and then? model: say two")
	if s := u.answered("two"); !strings.Contains(s.Transcript, "\none\n") || s.Placeholder != "Follow up" {
		t.Errorf("got %+v", s)
	}
	u.NewThread()
	u.ask("hello again model: say three")
	if s := u.answered("three"); strings.Contains(s.Transcript, "two") {
		t.Errorf("got %+v", s)
	}
	u.OpenRun(u.Rig.Show("2"))
	u.answered("two")
	u.ask("go on model: say four")
	u.answered("four")
	u.NewThread()
	if s := u.Screen(); s.Folder != 0 {
		t.Errorf("a new thread would work in %v", s.Folders[s.Folder])
	}
	var threads []api.RunID
	for _, run := range u.runs() {
		threads = append(threads, run.Thread)
	}
	if fmt.Sprint(threads) != "[1 3 1 1]" {
		t.Errorf("threads, newest first: %v", threads)
	}
}

func TestTheClipboardIsShownAndSentOnlyOnReturn(t *testing.T) {
	u := newUser(t)
	u.UseServer("local")
	u.OpenWithClipboard("a password")
	u.Type("what is this? model: say one")
	s := u.see("the route", func(s quickask.Screen) bool { return strings.Contains(s.Status, "local") })
	if s.Body() != "a password" || len(u.runs())+len(u.Model.Turns()) != 0 {
		t.Fatalf("before Return: %+v", s)
	}
	u.Close()
	u.Open()
	u.Send()
	u.answered("one")
	u.OpenWithClipboard("a stack trace")
	u.ask("what is this? model: say two")
	u.answered("two")
	if sent := fmt.Sprint(u.Model.Turns()); strings.Contains(sent, "a password") || !strings.Contains(sent, "a stack trace") {
		t.Errorf("the model got %s", sent)
	}
	for clipboard, want := range map[string]string{"": "no text", strings.Repeat("x", api.MaxTextBytes+1): "8 MiB"} {
		u.OpenWithClipboard(clipboard)
		if s := u.Screen(); s.Clipboard != "" || !strings.Contains(s.Problem, want) {
			t.Errorf("problem %q, want %q", s.Problem, want)
		}
	}
}

func TestARefusedQuestionStaysInThePanel(t *testing.T) {
	u := newUser(t)
	u.ask("  ")
	u.see("a prompt to type", func(s quickask.Screen) bool { return s.Problem == "Type a question first." })
	u.ask("hello")
	s := u.see("the refusal", func(s quickask.Screen) bool { return strings.Contains(s.Problem, "install") })
	if s.Draft != "hello" || s.Edition != 0 || s.Sending {
		t.Errorf("got %+v", s)
	}
}

func TestAnAgentWorksInTheChosenFolderOrElseAnEmptyOne(t *testing.T) {
	u := newUser(t)
	u.UseClaude(rig.Unconfined)
	const look = "fix the failing test model: run echo \"$PWD holds $(ls -A | wc -l | tr -d ' ')\" model: echo"
	u.ask(look)
	s := u.see("the first answer", func(s quickask.Screen) bool { return s.Answer != "" })
	if !strings.HasPrefix(s.Answer, u.EkiHome.Path("scratch")+"/") || !strings.HasSuffix(s.Answer, " holds 0") {
		t.Errorf("with no folder: %q", s.Answer)
	}
	project := u.Home + "/src/blog"
	u.Check(os.MkdirAll(project+"/posts", 0o700))
	u.Sh("cd ~/src/blog && eki run -- true && cd && eki run -- true")
	overview, err := u.Client().Overview(t.Context(), api.Glance{Env: u.Environ()})
	u.Check(err)
	u.OfferFolders(overview.Folders)
	if folders := fmt.Sprint(u.Screen().Folders); folders != "[{ No folder} {"+project+" ~/src/blog}]" {
		t.Fatalf("offered %s", folders)
	}
	u.ChooseFolder(project)
	u.ask(look)
	u.answered(project + " holds 1")
}

func TestABackgroundAskSaysWhatItWaitsForAndCanBeStopped(t *testing.T) {
	u := newUser(t)
	u.UseServer("local")
	u.Config("[gate]\nfree_disk_gb = 1e9")
	u.SetBackground(true)
	u.ask("hello")
	u.seeText("[waiting: ")
	u.Stop()
	u.seeText("[cancelled")
	if run := u.runs()[0]; !run.Background || run.State != api.Cancelled {
		t.Errorf("got %+v", run)
	}
}

func TestAFloodOfOutputIsCutShortAndStaysText(t *testing.T) {
	u := newUser(t)
	id := u.Must("run", "-d", "--", "sh", "-c", `printf 'a\0\377\033[31mb\n'; yes | head -c 20000000`)
	u.OpenRun(u.Rig.Show(id))
	s := u.see("the end", func(s quickask.Screen) bool { return strings.Contains(s.Transcript, "`eki follow 1`") && !s.Working })
	if len(s.Transcript) > 1<<19 || !utf8.ValidString(s.Transcript) || strings.ContainsAny(s.Transcript, "\x00\x1b") {
		t.Errorf("%d bytes: %.200q", len(s.Transcript), s.Transcript)
	}
}
