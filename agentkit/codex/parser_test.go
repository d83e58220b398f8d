package codex

import (
	"strings"
	"testing"
	"time"

	"eki/agentkit"
	"eki/agentkit/internal/program"
	"eki/agentkit/internal/programtest"
)

func TestRecordings(t *testing.T) {
	resumed := agentkit.Session{ID: "01a2d78a-2f50-7690-bffe-6113bf6eaf01", Counted: agentkit.Usage{InputTokens: 60}}
	for _, c := range []struct {
		name   string
		start  start
		end    agentkit.End
		answer string
		story  string // part of it
		input  int64
	}{
		{
			name: "tools", start: start{Dir: "/home/user/repo"}, end: agentkit.Done, answer: "Added new.txt.", input: 500,
			story: "thinking:Looking around | text:I will look first. | tool:Bash: cat README | tool:Bash: echo oops >&2; exit 3 | " +
				"tool:Edit: new.txt | text:Added new.txt.",
		},
		{name: "question", end: agentkit.Done, answer: "Done.", story: "- sqlite | text:\n\nDone.", input: 200},
		{name: "question", start: start{Schema: true}, end: agentkit.Failed, answer: "Done.", input: 200},
		{name: "output-schema", start: start{Schema: true}, end: agentkit.Done, answer: `{"ok":true}`, input: 100},
		{name: "retry-then-ok", end: agentkit.Done, answer: "Done.", story: "note:Reconnecting... 1/5", input: 100},
		{name: "mcp-denied", end: agentkit.Done, answer: "Done.", story: "tool:mcp__eki__ping | note:MCP tool call requires approval", input: 400},
		{name: "web-search", end: agentkit.Done, answer: "Found.", story: "tool:WebSearch: go release | text", input: 100},
		{name: "resumed", start: start{Session: resumed}, end: agentkit.Done, answer: "Resumed.", input: 40},
		{name: "killed-mid-command", end: agentkit.Interrupted, story: "tool:Bash"},
		{name: "sigint", end: agentkit.Interrupted},
		{name: "offline", end: agentkit.Interrupted, story: "waiting for network"},
		{name: "usage-limit", end: agentkit.Limited},
		{name: "rate-limit-429", end: agentkit.Limited},
		{name: "unauthorized-401", end: agentkit.LoggedOut},
	} {
		t.Run(c.name, func(t *testing.T) {
			folder := program.Folder(t.TempDir())
			if err := folder.Save(startFile, c.start); err != nil {
				t.Fatal(err)
			}
			got := programtest.Parse(dialect{}, folder, programtest.Recording(t, c.name))
			if got.End != c.end || got.Answer != c.answer || !strings.Contains(got.Story(), c.story) || got.Usage.InputTokens != c.input {
				t.Errorf("got %+v, %+v, %q", got.Result, got.Usage, got.Story())
			}
		})
	}
}

func TestResetTime(t *testing.T) {
	now := time.Date(2027, 1, 2, 18, 0, 0, 0, time.UTC)
	weekly := limits{Primary: limitWindow{UsedPercent: 100, WindowDurationMins: 10080, ResetsAt: now.Unix() + 90}}
	for _, c := range []struct {
		message string
		limits  limits
		want    time.Time
	}{
		{"or try again at 6:55 PM.", limits{}, now.Add(56 * time.Minute)},
		{"Try again at Jan 6th, 2027 5:15 AM.", limits{}, time.Date(2027, 1, 6, 5, 16, 0, 0, time.UTC)},
		{"or try again at 6:55 PM.", weekly, now.Add(90 * time.Second)},
		{"or try again later.", limits{}, time.Time{}},
	} {
		if got := resetTime(c.message, c.limits, now); !got.Equal(c.want) {
			t.Errorf("%q: got %s, want %s", c.message, got, c.want)
		}
	}
	if got := weekly.windows(); len(got) != 1 || got[0].Name != "seven_day" {
		t.Errorf("a weekly window in the first slot: %+v", got)
	}
}

func FuzzParser(f *testing.F) { programtest.Fuzz(f, dialect{}) }
