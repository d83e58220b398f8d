// Package programtest feeds recorded output to a tool's parser.
package programtest

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

// Parsed is all that a parser made of some output.
type Parsed struct {
	program.Outcome
	Events []agentkit.Event
	Usage  agentkit.Usage
}

// Parse replays output in a folder that already holds whatever else the parser reads.
func Parse(dialect program.Dialect, folder program.Folder, output []byte) Parsed {
	var p Parsed
	parser := dialect.Parser(folder, func(event agentkit.Event) {
		p.Events, p.Usage = append(p.Events, event), p.Usage.Plus(event.Usage)
	})
	program.NewLines(bytes.NewReader(output)).Drain(parser.Line)
	p.Outcome = parser.Close(program.Exit{})
	return p
}

// Story lists the events that a user sees, as "kind:text".
func (p Parsed) Story() string {
	var steps []string
	for _, event := range p.Events {
		if event.Text != "" || event.Kind == agentkit.DiscardEvent {
			steps = append(steps, string(event.Kind)+":"+event.Text)
		}
	}
	return strings.Join(steps, " | ")
}

// Recording reads testdata/NAME.jsonl.
func Recording(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Fuzz checks what must hold of any output, starting from every recording.
func Fuzz(f *testing.F, dialect program.Dialect) {
	paths, _ := filepath.Glob("testdata/*.jsonl")
	for _, path := range paths {
		f.Add(Recording(f, strings.TrimSuffix(filepath.Base(path), ".jsonl")))
	}
	missing := program.Folder(filepath.Join(f.TempDir(), "missing"))
	f.Fuzz(func(t *testing.T, output []byte) {
		got := Parse(dialect, missing, output)
		if got.End == "" || got.End != agentkit.Done && got.Reason == "" {
			t.Errorf("an ending with no reason: %+v", got.Result)
		}
		for _, event := range got.Events {
			if u := event.Usage; u.InputTokens < 0 || u.OutputTokens < 0 || u.USD < 0 || math.IsNaN(u.USD) {
				t.Errorf("usage went backwards: %+v", u)
			}
		}
		if again := Parse(dialect, missing, output); !reflect.DeepEqual(got.Events, again.Events) {
			t.Error("the same output gave other events")
		}
	})
}
