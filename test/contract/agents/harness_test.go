//go:build contract

package agents

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"eki/agentkit"
	"eki/agentkit/claude"
	"eki/agentkit/codex"
	"eki/backend/git"
	"eki/test/rig"
	"eki/test/scripted"
	"eki/test/tools"
)

const patience = 60 * time.Second

// bench is one real program, a scripted model, a home folder and a repository.
type bench struct {
	*testing.T
	name            string
	model           *scripted.Server
	settings        agentkit.Settings
	home, eki, repo string
}

func eachProgram(t *testing.T, test func(b *bench)) {
	t.Parallel()
	for _, name := range []string{"claude", "codex"} {
		t.Run(name, func(t *testing.T) { test(newBench(t, name)) })
	}
}

func newBench(t *testing.T, name string) *bench {
	// Not in /tmp, where sandboxes may write.
	root := must(filepath.EvalSymlinks(must(os.MkdirTemp("/var/tmp", "eki test "))))
	b := &bench{T: t, name: name, model: scripted.Start(nil), home: root + "/home", eki: root + "/home/.eki", repo: root + "/repo"}
	t.Cleanup(func() { b.model.Close(); _ = os.RemoveAll(root) })
	b.write(b.eki+"/config.toml", "# private words\n")
	b.write(b.home+"/.gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n")
	b.write(b.repo+"/README", "hello\n")
	b.settings = agentkit.Settings{Command: must(tools.Path(name)), Env: []string{"HOME=" + b.home, "PATH=" + must(rig.Toolbox())}}
	b.login(scripted.Subscription)
	b.sh(b.repo, "git init -q && git add . && git commit -qm start")
	return b
}

func (b *bench) login(login scripted.Login) {
	b.settings.Env = append(b.settings.Env[:2:2], "CLAUDE_CODE_MAX_RETRIES=0")
	if b.name == "claude" {
		b.settings.Env = append(b.settings.Env, b.model.ClaudeEnv(login)...)
	} else if err := b.model.WriteCodexHome(b.home+"/.codex", login); err != nil {
		b.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (b *bench) write(path, text string) {
	b.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		b.Fatal(err)
	}
}

func (b *bench) sh(dir, script string) string {
	b.Helper()
	cmd := exec.Command("/bin/sh", "-c", script)
	cmd.Dir, cmd.Env = dir, b.settings.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (b *bench) agent() agentkit.Program {
	if b.name == "claude" {
		return claude.New(b.settings)
	}
	return codex.New(b.settings)
}

// request is a confined turn that may write.
func (b *bench) request(prompt string) agentkit.Request {
	sandbox := &agentkit.Sandbox{Hidden: []string{b.eki}, Writable: []string{b.home + "/.cache"}, Hosts: []string{"registry.test"}}
	return agentkit.Request{Prompt: prompt, Dir: b.repo, Access: agentkit.WriteAccess, Sandbox: sandbox}
}

// turn is what a run gave.
type turn struct {
	agentkit.Result
	events  []agentkit.Event
	session agentkit.Session
	usage   agentkit.Usage
}

func (t *turn) record(event agentkit.Event) {
	t.events, t.usage = append(t.events, event), t.usage.Plus(event.Usage)
	if event.Kind == agentkit.SessionEvent {
		t.session = event.Session
	}
}

func (t turn) text(kind agentkit.EventKind) (text string) {
	for _, event := range t.events {
		if event.Kind == kind {
			text += event.Text
		}
	}
	return text
}

// run also checks that a replay gives the same events.
func (b *bench) run(ctx context.Context, req agentkit.Request, want agentkit.End) turn {
	b.Helper()
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	_ = os.MkdirAll(b.eki+"/runs", 0o700)
	req.Scratch = must(os.MkdirTemp(b.eki+"/runs", ""))
	if checkout, ok := git.Locate(req.Dir); ok {
		req.Repository = agentkit.Repository{Root: checkout.Root, CommonDir: checkout.CommonDir}
	}
	var live, replayed turn
	live.Result = b.agent().Run(ctx, req, live.record)
	if live.End != want {
		b.Fatalf("ended %+v, want %s\n%s", live.Result, want, b.sh(req.Scratch, "tail -c 2000 */std* || true"))
	}
	replayed.Result = b.agent().Replay(req.Scratch, replayed.record)
	if !reflect.DeepEqual(live.events, replayed.events) || want == agentkit.Done && live.Result != replayed.Result {
		b.Errorf("the replay differs:\n%+v\n%+v", live, replayed)
	}
	return live
}

func (b *bench) finish(req agentkit.Request) turn {
	b.Helper()
	return b.run(b.Context(), req, agentkit.Done)
}

// killWhen kills the program's whole group once ready says so.
func (b *bench) killWhen(req agentkit.Request, ready func() bool) turn {
	b.Helper()
	req.Started = func(pid int) { go when(ready, func() { _ = syscall.Kill(-pid, syscall.SIGKILL) }) }
	return b.run(b.Context(), req, agentkit.Interrupted)
}

func when(ready func() bool, then func()) {
	for deadline := time.Now().Add(patience); !ready() && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	then()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// results is all that tools have told the model.
func (b *bench) results() string { return strings.Join(b.model.Last().Results(), "\n") }

func has(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%.4000s", want, text)
		}
	}
}

func lacks(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if i := strings.Index(text, word); i >= 0 {
			t.Errorf("%q is in:\n%.600s", word, text[max(0, i-300):])
		}
	}
}
