//go:build contract

package models_test

import (
	"strconv"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/rig"
	"eki/test/tinygguf"
)

// discovering makes a user who has no provider configured, and a server running.
func discovering(t *testing.T, s *server) *rig.Rig {
	r := rig.New(t)
	r.Env = append(r.Env, "EKI_DISCOVER_URLS="+s.url)
	return r
}

// midStream starts an ask into a pipe, and returns once the model's reply has begun to arrive.
func midStream(r *rig.Rig, args ...string) *rig.Process {
	asking := r.Start(append([]string{"ask", "count to ten"}, args...)...)
	r.Await("the run", func() bool { return len(rig.JSON[[]api.Run](r, "runs")) > 0 })
	watching := r.Terminal(r.Command("eki", "follow", "1"))
	watching.Await("three")
	r.Kill(proc.Identify(watching.Process.Pid))
	watching.Finish()
	return asking
}

func wholeAndOnce(t *testing.T, r *rig.Rig, asking *rig.Process) {
	t.Helper()
	if result := asking.Finish(); result.Code != 0 || result.Stdout != tinygguf.Answer+"\n" {
		t.Errorf("exit %d, the pipe got %.200q; stderr:\n%s", result.Code, result.Stdout, result.Stderr)
	}
	if run := r.Show("1"); run.Interruptions != 1 {
		t.Errorf("%d interruptions", run.Interruptions)
	}
}

func TestAskingADiscoveredServer(t *testing.T) {
	eachServer(t, tinygguf.Thinker, func(t *testing.T, s *server, name string) {
		r := discovering(t, s)
		for _, args := range [][]string{{"ask", "what is a mutex?"}, {"ask", "-c", "--local", "and again?"}} {
			if result := r.Eki(args...); result.Code != 0 || result.Stdout != tinygguf.Answer+"\n" {
				t.Errorf("%q gave %+v", args, result)
			}
		}
		if first, second := r.Show("1"), r.Show("2"); second.Provider != name || second.InputTokens <= first.InputTokens {
			t.Errorf("the follow-up went to %q with %d tokens, after %d", second.Provider, second.InputTokens, first.InputTokens)
		}
	})
}

func TestTheServerIsKilledInMidStream(t *testing.T) {
	eachServer(t, tinygguf.Endless, func(t *testing.T, s *server, name string) {
		r := discovering(t, s)
		asking := midStream(r, "--to", name)
		s.kill()
		r.AwaitRun("1", func(run api.RunDetail) bool { return run.Waiting != "" })
		r.Must("engine", "stop") // the next one has never seen the server
		r.AwaitRun("1", func(run api.RunDetail) bool { return strings.Contains(run.Waiting, "stopped answering") })
		s.boot(tinygguf.Plain)
		wholeAndOnce(t, r, asking)
	})
}

func TestTheWorkerIsKilledInMidStream(t *testing.T) {
	eachServer(t, tinygguf.Endless, func(t *testing.T, s *server, name string) {
		r := discovering(t, s)
		asking := midStream(r, "--to", name)
		r.Must("pause")
		r.Kill(r.Worker("1"), r.Engine())
		s.kill()
		s.boot(tinygguf.Plain)
		r.Must("resume")
		wholeAndOnce(t, r, asking)
	})
}

func TestOllamasRunnerIsKilledInMidStream(t *testing.T) {
	t.Parallel()
	s := startOllama(t, tinygguf.Endless)
	r := discovering(t, s)
	asking := midStream(r, "--to", "ollama")
	r.Must("pause")
	runner, err := strconv.Atoi(r.Sh("pgrep -P " + strconv.Itoa(s.cmd.Process.Pid)))
	r.Check(err)
	r.Kill(proc.Identify(runner))
	r.AwaitRun("1", func(run api.RunDetail) bool { return run.State != api.Running })
	s.kill()
	s.boot(tinygguf.Plain)
	r.Must("resume")
	wholeAndOnce(t, r, asking)
}
