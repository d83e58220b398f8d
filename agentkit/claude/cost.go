package claude

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

// tokens is the API's count for one reply.
type tokens struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

// usage has estimated dollars. They are charged only when a kill loses Claude Code's own figure.
func (t tokens) usage(model string) agentkit.Usage {
	perMillion := 4.0
	switch {
	case strings.Contains(model, "sonnet"):
		perMillion = 2
	case strings.Contains(model, "haiku"):
		perMillion = 1
	}
	weighted := float64(t.Input) + 5*float64(t.Output) + 0.1*float64(t.CacheRead) + 1.25*float64(t.CacheWrite)
	return agentkit.Usage{InputTokens: t.Input + t.CacheRead + t.CacheWrite, OutputTokens: t.Output, USD: weighted * perMillion / 1e6}
}

// byModel is a session's running total, subagents included.
type byModel map[string]struct {
	InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int64
}

func (m byModel) total(usd float64) agentkit.Usage {
	total := agentkit.Usage{USD: usd}
	for _, model := range m {
		total.InputTokens += model.InputTokens + model.CacheReadInputTokens + model.CacheCreationInputTokens
		total.OutputTokens += model.OutputTokens
	}
	return total
}

// savedTotal is the running total that a resume starts from. It is ahead of session.Counted after a turn that was
// stopped or a visit in the terminal UI, so it is read from the session's file where that has it.
func savedTotal(env []string, session agentkit.Session) agentkit.Usage {
	total := session.Counted
	projects := os.DirFS(filepath.Join(configDir(env), "projects"))
	paths, _ := fs.Glob(projects, "*/"+literal(session.ID)+".jsonl")
	for _, path := range paths {
		file, err := projects.Open(path)
		if err != nil {
			continue
		}
		program.NewLines(file).Drain(func(line []byte) {
			var state struct {
				Type         string
				TotalCostUSD float64
				ModelUsage   byModel
			}
			if bytes.Contains(line, []byte(`"cost-state"`)) && json.Unmarshal(line, &state) == nil && state.Type == "cost-state" {
				total = state.ModelUsage.total(state.TotalCostUSD)
			}
		})
		_ = file.Close()
	}
	return total
}
