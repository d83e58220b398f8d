//go:build contract

package models_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"eki/backend/proc"
	"eki/test/rig"
	"eki/test/tinygguf"
)

// served is a user whose config has eki start llama-server, through a script that notes each start.
type served struct {
	*rig.Rig
	server *server
}

func serving(t *testing.T) served {
	t.Parallel()
	u := served{rig.New(t), newServer(t)}
	u.Write(u.Home+"/start", fmt.Sprintf("#!/bin/sh\necho $$ >>%s/starts\necho $PPID >%[1]s/keeper\nexec \"$@\"\n", u.Dir))
	return u
}

func (u served) configure(idleMinutes float64, command ...string) {
	words, err := json.Marshal(append([]string{"~/start"}, command...))
	u.Check(err)
	u.Write(u.EkiHome.ConfigFile(), fmt.Sprintf("[gate]\nenabled = false\n[provider.mine]\ntype = 'openai'\nurl = '%s/v1'\nserve = %s\nidle_minutes = %g\n",
		u.server.url, words, idleMinutes))
}

func (u served) starts() []string { return strings.Fields(u.Read("starts")) }

func (u served) identify(text string) proc.Identity {
	pid, err := strconv.Atoi(text)
	u.Check(err)
	return proc.Identify(pid)
}

func (u served) ask() {
	u.T.Helper()
	if answer := u.Must("ask", "--local", "count to ten"); answer != tinygguf.Answer {
		u.T.Errorf("the answer is %q", answer)
	}
}

func TestOneServerStartsOnDemandAndOutlivesTheEngine(t *testing.T) {
	u := serving(t)
	u.configure(60, u.server.llamaArgs(tinygguf.Plain)...)
	if p := u.Status().Providers[0]; !p.OnDemand || p.Problem != "" || p.Bytes < 50_000 || len(u.starts()) > 0 {
		t.Fatalf("before any request: %+v, started %v", p, u.starts())
	}
	u.Sh("eki pause; for i in 1 2 3; do eki ask -d --local 'count to ten'; done; eki resume; eki wait 1 2 3")
	u.Kill(u.Engine())
	u.ask()
	if starts := u.starts(); len(starts) != 1 || !u.Status().Providers[0].Loaded {
		t.Fatalf("started %v", starts)
	}

	// A server that dies, one whose keeper dies and one whose command has changed are each replaced.
	for i, upset := range []func(){
		func() { u.Kill(u.identify(u.starts()[0])) },
		func() {
			server := u.identify(u.starts()[1])
			u.Kill(u.identify(u.AwaitFile("keeper")))
			u.Await("the server to go with its keeper", func() bool { return !server.Signal(0) })
		},
		func() { u.configure(60, append(u.server.llamaArgs(tinygguf.Plain), "--seed", "1")...) },
	} {
		old := u.identify(u.starts()[i])
		upset()
		u.ask()
		if len(u.starts()) != i+2 || old.Signal(0) {
			t.Fatalf("case %d: started %v, the old one lives: %t", i, u.starts(), old.Signal(0))
		}
	}
}

func TestAServerStopsWhenIdleAndNotBefore(t *testing.T) {
	u := serving(t)
	u.configure(0, u.server.llamaArgs(tinygguf.Endless)...)
	asking := midStream(u.Rig, "--local")
	server, keeper := u.identify(u.starts()[0]), u.identify(u.AwaitFile("keeper"))
	if !server.Signal(0) {
		t.Fatal("the server was stopped while in use")
	}
	u.server.llamaArgs(tinygguf.Plain) // what the next start loads
	u.Kill(server)
	wholeAndOnce(t, u.Rig, asking)

	u.Must("engine", "stop")
	u.Await("the idle server to stop", func() bool { return u.identify(u.starts()[1]) == "" && !keeper.Signal(0) })
	u.ask()
}

func TestAServerThatTheUserStartedIsLeftAlone(t *testing.T) {
	u := serving(t)
	args := u.server.llamaArgs(tinygguf.Plain)
	u.configure(0, args...)
	u.ask()
	u.Await("eki's own server to stop", func() bool { return u.identify(u.AwaitFile("keeper")) == "" })
	u.server.start(u.Command(args[0], args[1:]...), "/health")
	u.ask()
	u.configure(0, slices.Concat(args, []string{"--seed", "1"})...)
	u.ask()
	if len(u.starts()) != 1 || !u.server.answers("/health") {
		t.Errorf("started %v; the user's server answers: %t", u.starts(), u.server.answers("/health"))
	}
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	u := serving(t)
	args := u.server.llamaArgs(tinygguf.Plain)
	u.Check(os.Remove(filepath.Join(u.server.dir, "tiny.gguf")))
	u.configure(0, args...)
	asking := u.Start("ask", "--local", "count to ten")
	asking.Await("correct serve in config.toml")
	if said := asking.Output(); !strings.Contains(said, "exit status 1") || u.Show("1").Interruptions != 0 {
		t.Errorf("it said:\n%s", said)
	}
}
