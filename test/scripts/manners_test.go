package scripts

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/config"
	"eki/test/rig"
	"eki/test/scripted"
)

func withServer(t *testing.T) *rig.Rig {
	t.Parallel()
	r := rig.New(t)
	r.UseServer("local")
	return r
}

func press(p *rig.Process, keys string) { _, _ = p.Keys.WriteString(keys) }

const ctrlC = "\x03"

func TestCtrlCCancelsAnAskButOnlyLeavesAFollow(t *testing.T) {
	r := withServer(t)
	ask := r.Terminal(r.Command("eki", "ask", "hello model: say Streamed model: hold never"))
	ask.Await("Streamed")

	follow := r.Terminal(r.Command("eki", "follow", "1"))
	follow.Await("Streamed")
	press(follow, ctrlC)
	if code, state := follow.Finish().Code, r.Show("1").State; code != 130 || state != api.Running {
		t.Errorf("follow exited %d and left the run %s", code, state)
	}
	press(ask, ctrlC)
	if code, state := ask.Finish().Code, r.Show("1").State; code != 130 || state != api.Cancelled {
		t.Errorf("ask exited %d and left the run %s", code, state)
	}
}

func TestClosingTheTerminalLeavesTheRunGoing(t *testing.T) {
	r := withServer(t)
	ask := r.Terminal(r.Command("eki", "ask", "hello model: say Streamed model: hold later model: say on."))
	ask.Await("Streamed")
	ask.Keys.Close()
	ask.Finish()
	r.Model.Gate("later").Open()
	if answer := r.Must("follow", "1"); !strings.HasSuffix(answer, "on.") {
		t.Errorf("got %q", answer)
	}
}

func TestATerminalGetsNoEscapeSequenceButEkisOwnColours(t *testing.T) {
	r := withServer(t)
	r.Model.SetScript(func(scripted.Turn) scripted.Reply {
		return scripted.Say("safe \x1b]52;c;ZXZpbA==\a\x1b", "[2J \u009b31m\rend")
	})
	if shown := r.Terminal(r.Command("eki", "ask", "hello")).Finish().Stdout; !strings.Contains(shown, "\x1b[2m") || strings.Count(shown, "safe") != 1 {
		t.Errorf("wanted colour and the answer once, got %q", shown)
	}
	r.Env = append(r.Env, "NO_COLOR=1")
	for _, args := range []string{"ask 'hello \x1b[5m'", "show 2", "show 2 --json", "follow 2", "follow 2 | tee", "follow 2 --json", "runs", "status"} {
		shown := r.Terminal(r.Command("sh", "-c", "eki "+args)).Finish().Stdout
		if strings.ContainsAny(strings.ReplaceAll(shown, "\r\n", ""), "\x1b\a\r\u009b") || shown == "" {
			t.Errorf("%q showed %q", args, shown)
		}
	}
	r.Terminal(r.Command("sh", "-c", "eki follow 2 >answer")).Finish()
	if kept := r.Read("answer"); !strings.Contains(kept, "\x1b[2J") {
		t.Errorf("a file got %q", kept)
	}
}

func TestSilentStdin(t *testing.T) {
	for name, test := range map[string]struct {
		terminal bool
		flags    []string
		waits    bool
	}{
		"a script gives up":   {},
		"-f - waits":          {flags: []string{"-f", "-"}, waits: true},
		"a terminal is shown": {terminal: true, waits: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := withServer(t)
			reader, writer, err := os.Pipe()
			r.Check(err)
			defer writer.Close()
			cmd := r.Command("sh", append([]string{"-c", `exec eki ask hello "$@" <&3`, "sh"}, test.flags...)...)
			cmd.ExtraFiles = []*os.File{reader}
			var ask *rig.Process
			if test.terminal {
				ask = r.Terminal(cmd)
				ask.Await("waiting for standard input")
			} else {
				ask = r.Launch(cmd)
			}
			if test.flags != nil {
				// An ask that starts later, and gives up, shows that this one has outwaited the limit.
				later := r.Command("eki", "ask", "-d", "hello")
				later.Stdin = reader
				r.Must("wait", strings.TrimSpace(r.Launch(later).Finish().Stdout))
			}
			if test.waits {
				fmt.Fprint(writer, "slow input")
				writer.Close()
			}
			result := ask.Finish()
			turns := r.Model.Turns()
			sent := strings.Contains(turns[len(turns)-1].Prompt(), "slow input")
			if result.Code != 0 || sent != test.waits || strings.Contains(result.Stderr, "left out") == test.waits {
				t.Errorf("input sent: %v; %+v", sent, result)
			}
		})
	}
}

func TestOutputIsRelayedByteForByteThroughEngineKills(t *testing.T) {
	r := withServer(t)
	noise := make([]byte, 24<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	r.Write("noise", string(noise))
	run := r.Command("eki", "run", "sh", "-c", "cat noise; head -c 70000 noise >&2")
	stdout, err := run.StdoutPipe()
	r.Check(err)
	var stderr strings.Builder
	run.Stderr = &stderr
	r.Check(run.Start())
	// The client is held up by this reader, so each kill cuts the stream in the middle of an event.
	got := sha256.New()
	for range 3 {
		_, err := io.CopyN(got, stdout, 5<<20)
		r.Check(err)
		r.Kill(r.Engine())
	}
	_, err = io.Copy(got, stdout)
	r.Check(err)
	r.Check(run.Wait())
	if [32]byte(got.Sum(nil)) != sha256.Sum256(noise) || stderr.String() != string(noise[:70000]) {
		t.Error("the output was changed")
	}
}

func TestAClosedPipeEndsTheCommand(t *testing.T) {
	r := withServer(t)
	r.Sh(`eki run sh -c 'while echo y; do sleep 0.01; done' | head -1`)
	if state := r.Show("1").State; state != api.Cancelled {
		t.Errorf("the run is %s", state)
	}
}

func TestAHugeAnswerOnOneLineArrivesWhole(t *testing.T) {
	r := withServer(t)
	answer := strings.Repeat("long ", 2<<20) + "end"
	r.Model.SetScript(func(scripted.Turn) scripted.Reply { return scripted.Say(answer) })
	if got := r.Must("ask", "hello"); got != answer {
		t.Errorf("got %d bytes of %d", len(got), len(answer))
	}
}

func TestALongAndSpacedFolderWorksAndIsPrivate(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.EkiHome = config.Home(r.Root + "/my files?/100% #1/" + strings.Repeat("long ", 30) + "eki")
	if output := r.Must("run", "echo", "hi"); output != "hi" {
		t.Errorf("got %q", output)
	}
	for name, want := range map[string]os.FileMode{"": 0o700, "eki.sock": 0o600} {
		info, err := os.Stat(r.EkiHome.Path(name))
		r.Check(err)
		if info.Mode().Perm() != want {
			t.Errorf("%q has mode %v", name, info.Mode())
		}
	}
}
