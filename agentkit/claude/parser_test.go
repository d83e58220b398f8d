package claude

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"eki/agentkit"
	"eki/agentkit/internal/program"
	"eki/agentkit/internal/programtest"
)

func parse(t *testing.T, start start, output []byte) programtest.Parsed {
	t.Helper()
	folder := program.Folder(t.TempDir())
	if err := folder.Save(startFile, start); err != nil {
		t.Fatal(err)
	}
	return programtest.Parse(dialect{}, folder, output)
}

func TestRecordings(t *testing.T) {
	for _, c := range []struct {
		name   string
		start  start
		end    agentkit.End
		answer string
		story  string // part of it
		usd    float64
	}{
		{name: "partial-messages", end: agentkit.Done, answer: "Done.", story: "tool:Bash: echo hi | text:Done.", usd: 0.012},
		{name: "partial-messages", start: start{Sandboxed: true}, end: agentkit.Failed, usd: 0.012},
		{name: "resume", start: start{Counted: agentkit.Usage{USD: 0.006}}, end: agentkit.Done, answer: "Again.", story: "text:Again.", usd: 0.006},
		{name: "permission-denied", end: agentkit.Done, answer: "I could not push.", story: "note:a call to Bash was not allowed", usd: 0.012},
		{name: "retry-then-ok", end: agentkit.Done, answer: "Hello.", story: "retry 1", usd: 0.006},
		{name: "subagent", end: agentkit.Done, answer: "Done.", usd: 0.024},
		{name: "background-task", end: agentkit.Done, answer: "Second answer.", usd: 0.018},
		{name: "json-schema", start: start{Schema: true}, end: agentkit.Done, answer: `{"verdict":"pass"}`, usd: 0.012},
		{name: "json-schema-not-called", start: start{Schema: true}, end: agentkit.Failed, answer: "just text", usd: 0.012},
		{name: "killed-mid-tool", end: agentkit.Interrupted, story: "tool:Bash", usd: 0.00804},
		{name: "sigint-mid-tool", end: agentkit.Interrupted, usd: 0.012},
		{name: "max-budget-resumed", start: start{Counted: agentkit.Usage{USD: 0.012}}, end: agentkit.OverBudget, usd: 0.012},
		{name: "usage-limit-rejected", end: agentkit.Limited},
		{name: "error-429", end: agentkit.Limited, story: "(rate limit); retry 10"},
		{name: "error-529", end: agentkit.Offline},
		{name: "error-401", end: agentkit.LoggedOut},
		{name: "not-logged-in", end: agentkit.LoggedOut},
		{name: "resume-unknown-id", end: agentkit.Failed},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := parse(t, c.start, programtest.Recording(t, c.name))
			if got.End != c.end || got.Answer != c.answer || !strings.Contains(got.Story(), c.story) || math.Abs(got.Usage.USD-c.usd) > 1e-9 {
				t.Errorf("got %+v, $%v, %s", got.Result, got.Usage.USD, got.Story())
			}
			if got.Refused != (c.name == "resume-unknown-id") || got.ResetsAt.IsZero() == (c.name == "usage-limit-rejected") {
				t.Errorf("got %+v", got.Outcome)
			}
			if c.usd == 0 && strings.Contains(got.Story(), "text:") {
				t.Errorf("the error is shown as the model's text: %s", got.Story())
			}
		})
	}
}

func TestWindowsOfARun(t *testing.T) {
	var readings []string
	for _, event := range parse(t, start{}, programtest.Recording(t, "rate-limit-events")).Events {
		for _, w := range event.Windows {
			readings = append(readings, fmt.Sprint(w.Name, " ", w.Used))
		}
	}
	want := "five_hour 0.42, seven_day 0.12, five_hour 0.55, seven_day 0.12, five_hour 0.93, seven_day 0.12"
	if got := strings.Join(readings, ", "); got != want {
		t.Error(got)
	}
}

func TestWindowsOfThePlan(t *testing.T) {
	got := planWindows(map[string]json.RawMessage{
		"five_hour": []byte(`{"utilization":82,"resets_at":"2027-01-02T20:00:00.5+00:00"}`),
		"seven_day": []byte(`{"utilization":null,"resets_at":null}`),
	})
	if len(got) != 1 || got[0].Name != "five_hour" || got[0].Used != 0.82 || got[0].ResetsAt.UTC().Hour() != 20 {
		t.Errorf("got %+v", got)
	}
}

func TestRetriedReplyDiscardsTheCutOne(t *testing.T) {
	lines := slices.Collect(bytes.Lines(programtest.Recording(t, "partial-messages")))
	text := slices.IndexFunc(lines, func(line []byte) bool { return bytes.Contains(line, []byte("text_delta")) })
	got := parse(t, start{}, bytes.Join(slices.Concat(lines[:text+1], lines[text-2:]), nil))
	if !strings.HasSuffix(got.Story(), "text:Done. | discard: | text:Done.") {
		t.Error(got.Story())
	}
}

func FuzzParser(f *testing.F) { programtest.Fuzz(f, dialect{}) }
