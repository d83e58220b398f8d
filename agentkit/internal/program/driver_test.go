package program

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eki/agentkit"
)

// shell runs the prompt as a script. Each line that it prints is a text event, and "result" ends the turn.
type shell struct{}

func (shell) Prepare(_ context.Context, req agentkit.Request, _ Folder) (Launch, error) {
	return Launch{Args: []string{"/bin/sh"}, Env: []string{"PATH=/usr/bin:/bin", "SESSION=" + req.Session.ID}, Stdin: []byte(req.Prompt)}, nil
}

func (shell) Parser(_ Folder, emit func(agentkit.Event)) Parser { return &shellParser{emit: emit} }

type shellParser struct {
	emit func(agentkit.Event)
	done bool
}

func (p *shellParser) Finished() bool { return p.done }

func (p *shellParser) Line(line []byte) {
	p.done = p.done || string(line) == "result\n"
	p.emit(agentkit.Event{Kind: agentkit.TextEvent, Text: string(line)})
}

func (p *shellParser) Close(exit Exit) Outcome {
	if p.done {
		return Outcome{End: agentkit.Done}
	}
	return exit.WithoutResult("sh", false)
}

func TestEndings(t *testing.T) {
	for _, c := range []struct {
		name, script, session string
		end                   agentkit.End
		reason                string
		bytes                 int // of the events' text
	}{
		{name: "never exits after its result", script: "echo result; sleep 1000", end: agentkit.Done, bytes: 7},
		{name: "ignores SIGTERM", script: "trap '' TERM; echo cancel; sleep 1000", end: agentkit.Interrupted, bytes: 7},
		{name: "huge line", script: "head -c 30000000 /dev/zero; echo; echo result", end: agentkit.Done, bytes: 30000008},
		{name: "torn last line", script: "echo one; printf resu; kill -9 $$", end: agentkit.Interrupted, bytes: 4},
		{name: "exit 0 with no result", script: "true", end: agentkit.Interrupted},
		{name: "does not start", script: "echo unknown flag >&2; exit 2", end: agentkit.Failed, reason: "unknown flag"},
		{name: "cannot resume", script: `[ -z "$SESSION" ] && echo result`, session: "old", end: agentkit.Done, bytes: len(afreshNote) + 7},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var live, replayed strings.Builder
			req := agentkit.Request{Prompt: c.script, Session: agentkit.Session{ID: c.session}, Dir: t.TempDir(), Scratch: t.TempDir()}
			got := Driver{shell{}}.Run(ctx, req, func(event agentkit.Event) {
				if live.WriteString(event.Text); event.Text == "cancel\n" {
					cancel()
				}
			})
			if got.End != c.end || !strings.Contains(got.Reason, c.reason) || live.Len() != c.bytes {
				t.Errorf("got %+v after %d bytes", got, live.Len())
			}
			again := Driver{shell{}}.Replay(req.Scratch, func(event agentkit.Event) { replayed.WriteString(event.Text) })
			if replayed.String() != live.String() || (again.End == agentkit.Done) != (c.end == agentkit.Done) {
				t.Errorf("the replay gave %+v after %d bytes", again, replayed.Len())
			}
		})
	}
}

func TestThePromptWaitsUntilTheCallerIsReady(t *testing.T) {
	for _, padding := range []int{0, pipeRoom} {
		for refusal, want := range map[error]agentkit.End{nil: agentkit.Done, os.ErrPermission: agentkit.Failed} {
			dir, started := t.TempDir(), make(chan struct{})
			got := Driver{shell{}}.Run(t.Context(), agentkit.Request{
				Prompt: "touch worked; cat saved #" + strings.Repeat("x", padding), Dir: dir, Scratch: t.TempDir(),
				Started: func(int) { close(started) },
				Ready: func() error {
					if padding == 0 {
						<-started
					}
					return errors.Join(os.WriteFile(dir+"/saved", []byte("result\n"), 0o600), refusal)
				},
			}, func(agentkit.Event) {})
			if _, idle := os.Stat(dir + "/worked"); got.End != want || (idle == nil) != (refusal == nil) {
				t.Errorf("padding %d, refusal %v: got %+v, %v", padding, refusal, got, idle)
			}
		}
	}
}

func TestTidyRemovesOnlyPlaceholdersAndOnlyOnce(t *testing.T) {
	dir, scratch := t.TempDir(), t.TempDir()
	folder, _ := launches(scratch)
	write := func(name, text string, mode os.FileMode) {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), mode); err != nil {
			t.Fatal(err)
		}
	}
	write("before", "", 0o444)
	expected := Placeholders{Shared: map[string][]string{dir: {"lock"}}}
	for name := range strings.FieldsSeq("before planted filled touched empty/planted empty used") {
		expected.Paths = append(expected.Paths, filepath.Join(dir, name))
	}
	if _, err := folder.Expect(expected); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"planted", "empty/planted", "lock", "used/file"} {
		write(name, "", 0o444)
	}
	write("filled", "work", 0o444)
	write("touched", "", 0o644)
	for _, want := range []string{"before filled touched used", "before filled planted touched used"} {
		err := Driver{}.Tidy(scratch)
		left, _ := filepath.Glob(dir + "/*")
		if got := strings.ReplaceAll(strings.Join(left, " "), dir+"/", ""); err != nil || got != want {
			t.Errorf("left %q, %v; want %q", got, err, want)
		}
		if want != "before filled planted touched used" {
			write("planted", "", 0o444)
		}
	}
}

func TestLastTurnToEndRemovesWhatIsShared(t *testing.T) {
	cache := t.TempDir()
	shared := Placeholders{Shared: map[string][]string{cache: {".git"}}}
	first, second := launches(t.TempDir())
	_, firstErr := first.Expect(shared)
	_, secondErr := second.Expect(shared)
	release := second.share()
	if err := errors.Join(firstErr, secondErr, os.Mkdir(cache+"/.git", 0o755), first.tidy()); err != nil {
		t.Fatal(err)
	}
	_, whileUsed := os.Stat(cache + "/.git")
	release()
	err := second.tidy()
	if _, afterwards := os.Stat(cache + "/.git"); err != nil || whileUsed != nil || afterwards == nil {
		t.Errorf("tidy: %v; while in use: %v; afterwards: %v", err, whileUsed, afterwards)
	}
}

func TestGuidanceStaysInsideTheCheckout(t *testing.T) {
	root, outside := t.TempDir(), filepath.Join(t.TempDir(), "secret")
	for _, err := range []error{
		os.Mkdir(root+"/sub", 0o755), os.WriteFile(outside, []byte("secret"), 0o600), os.WriteFile(root+"/AGENTS.md", []byte("rules"), 0o600),
		os.Symlink("AGENTS.md", root+"/CLAUDE.md"), os.Symlink(outside, root+"/sub/AGENTS.md"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	got := Checkout{root + "/sub", agentkit.Repository{Root: root}}.Guidance(func(string) bool { return false })
	if strings.Count(got, "rules") != 1 || strings.Contains(got, "secret") {
		t.Error(got)
	}
}
