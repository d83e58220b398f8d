//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"eki/test/rig"
	"eki/test/scripted"
)

const firstWord = "Aardvark"

// Each tool costs Claude Code time, so it is given the same ones when it is called directly.
const ekiTools = "Read,Glob,Grep,Skill,Bash,Edit,Write,NotebookEdit,Task"

func untilFirstWord(b *testing.B, began time.Time, stream io.Reader) time.Duration {
	buffered := bufio.NewReader(stream)
	for seen := ""; !strings.Contains(seen, firstWord); {
		seen += rig.Value(b)(buffered.ReadString(firstWord[len(firstWord)-1]))
	}
	elapsed := time.Since(began)
	_, _ = io.Copy(io.Discard, buffered)
	return elapsed
}

func onTerminal(b *testing.B, cmd *exec.Cmd) time.Duration {
	began := time.Now()
	terminal, err := pty.Start(cmd)
	if err != nil {
		b.Fatal(err)
	}
	defer terminal.Close()
	defer cmd.Wait() //nolint:errcheck // the text has come
	return untilFirstWord(b, began, terminal)
}

func reportExtra(b *testing.B, rounds int, direct, throughEki func() time.Duration) {
	rested := func() time.Duration {
		rest()
		return throughEki()
	}
	times := interleave(rounds, []func() time.Duration{rested, direct, throughEki}, func(call func() time.Duration) time.Duration {
		time.Sleep(100 * time.Millisecond)
		return call()
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[1]), "direct-ms")
	b.ReportMetric(milliseconds(times[2]-times[1]), "busy-extra-ms")
	b.ReportMetric(milliseconds(times[0]-times[1]), "rested-extra-ms")
}

func BenchmarkAskToFirstText(b *testing.B) {
	setUp := func(b *testing.B) *queue {
		q := startEki(b)
		q.Model.SetScript(func(scripted.Turn) scripted.Reply { return scripted.Say(firstWord, " and so on, at some length.") })
		q.InitRepo()
		return q
	}
	b.Run("server", func(b *testing.B) {
		q := setUp(b)
		q.UseServer("local")
		reportExtra(b, 25, func() time.Duration {
			began := time.Now()
			resp, err := http.Post(q.Model.URL+"/v1/chat/completions", "application/json",
				strings.NewReader(`{"stream":true,"messages":[{"role":"user","content":"hello"}]}`))
			q.Check(err)
			defer resp.Body.Close()
			return untilFirstWord(b, began, resp.Body)
		}, func() time.Duration { return onTerminal(b, q.Command("eki", "ask", "hello")) })
	})
	const request = "fix README.md"
	b.Run("claude", func(b *testing.B) {
		q := setUp(b)
		q.UseClaude()
		reportExtra(b, 25, func() time.Duration {
			cmd := q.Command("claude", "-p", request, "--output-format", "stream-json", "--verbose", "--include-partial-messages",
				"--strict-mcp-config", "--tools", ekiTools, "--settings", `{"sandbox":{"enabled":true}}`)
			cmd.Env = append(cmd.Env, q.Model.ClaudeEnv(scripted.Subscription)...)
			return onTerminal(b, cmd)
		}, func() time.Duration { return onTerminal(b, q.Command("eki", "ask", request)) })
	})
	b.Run("codex", func(b *testing.B) {
		q := setUp(b)
		q.UseCodex()
		reportExtra(b, 25, func() time.Duration {
			// Hiding a folder makes Codex start its sandbox twice before the first request, so both sides hide one.
			profile := fmt.Sprintf(`permissions.own={extends=":workspace",network={enabled=true},filesystem={%q="deny"}}`, q.EkiHome)
			return onTerminal(b, q.Command("codex", "exec", "--json", "--enable", "network_proxy", "-c", profile, "-c", `default_permissions="own"`, request))
		}, func() time.Duration { return onTerminal(b, q.Command("eki", "ask", request)) })
	})
}
