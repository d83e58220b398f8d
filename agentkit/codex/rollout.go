package codex

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"uuid"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

// reading is what a thread's own log, the rollout, knows and stdout does not say in time, or at all.
// Its format is Codex's own business, so a turn works without it.
type reading struct {
	Step   int    `json:"step"` // the line of stdout after which it was taken
	Total  tokens `json:"total"`
	Limits limits `json:"limits"`
	Error  string `json:"error"` // the kind of failure
}

type tokens struct {
	Input  int64 `json:"input_tokens"`
	Output int64 `json:"output_tokens"`
}

type limits struct{ Primary, Secondary limitWindow }

type limitWindow struct {
	UsedPercent        float64 `json:"used_percent"`
	WindowDurationMins int64   `json:"window_minutes"`
	ResetsAt           int64   `json:"resets_at"`
}

// windows are named by their length, since either slot may hold either.
func (l limits) windows() []agentkit.Window {
	var windows []agentkit.Window
	for _, w := range []limitWindow{l.Primary, l.Secondary} {
		name := fmt.Sprintf("%d_minute", w.WindowDurationMins)
		switch w.WindowDurationMins {
		case 5 * 60:
			name = "five_hour"
		case 7 * 24 * 60:
			name = "seven_day"
		}
		if w.WindowDurationMins > 0 && w.ResetsAt > 0 {
			windows = append(windows, agentkit.Window{Name: name, Used: min(max(w.UsedPercent/100, 0), 1), ResetsAt: time.Unix(w.ResetsAt, 0)})
		}
	}
	return windows
}

func findRollout(home, thread string) string {
	if _, err := uuid.Parse(thread); err != nil {
		return ""
	}
	sessions := filepath.Join(home, "sessions")
	for _, day := range []string{time.Now().Format("2006/01/02"), "*/*/*"} {
		if paths, _ := fs.Glob(os.DirFS(sessions), day+"/rollout-*-"+thread+".jsonl"); paths != nil {
			return filepath.Join(sessions, paths[0])
		}
	}
	return ""
}

func rolloutSize(home, thread string) int64 {
	if info, err := os.Stat(findRollout(home, thread)); err == nil {
		return info.Size()
	}
	return 0
}

const readingsFile = "readings.jsonl"

// rollout takes readings and keeps them, so that a replay meets each at the same step.
type rollout struct {
	folder  program.Folder
	home    string
	path    string
	offset  int64
	replays bool
	kept    []reading
	latest  reading
}

func openRollout(folder program.Folder, start start) *rollout {
	r := &rollout{folder: folder, home: start.Home, offset: start.Offset}
	_, err := os.Stat(folder.Path(program.StdoutFile)) // a live parser is made before the launch
	if r.replays = err == nil; !r.replays {
		return r
	}
	if file, err := os.Open(folder.Path(readingsFile)); err == nil {
		defer file.Close()
		program.NewLines(file).Drain(func(line []byte) {
			var kept reading
			if json.Unmarshal(line, &kept) == nil {
				r.kept = append(r.kept, kept)
			}
		})
	}
	return r
}

// lastStep is the reading taken once the output has ended. A replay takes it if the turn did not live to.
const lastStep = -1

// read returns a reading if there is news at this step.
func (r *rollout) read(thread string, step int) (reading, bool) {
	if len(r.kept) > 0 && r.kept[0].Step == step {
		kept := r.kept[0]
		r.kept = r.kept[1:]
		return kept, true
	}
	if r.replays && step != lastStep {
		return reading{}, false
	}
	before := r.latest
	r.catchUp(thread)
	if r.latest == before && step != lastStep {
		return reading{}, false
	}
	news := r.latest
	news.Step = step
	return news, r.keep(news) == nil
}

func (r *rollout) keep(news reading) error {
	file, err := os.OpenFile(r.folder.Path(readingsFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	return json.NewEncoder(file).Encode(news)
}

func (r *rollout) catchUp(thread string) {
	if r.path == "" {
		r.path = findRollout(r.home, thread)
	}
	file, err := os.Open(r.path)
	if err != nil {
		return
	}
	defer file.Close()
	if _, err := file.Seek(r.offset, io.SeekStart); err != nil {
		return
	}
	program.NewLines(file).Drain(func(line []byte) {
		r.offset += int64(len(line))
		if bytes.Contains(line, []byte(`"token_count"`)) || bytes.Contains(line, []byte(`"task_complete"`)) {
			r.latest.update(line)
		}
	})
}

func (r *reading) update(line []byte) {
	var entry struct {
		Type    string
		Payload struct {
			Info *struct {
				Total tokens `json:"total_token_usage"`
			}
			Limits *limits `json:"rate_limits"`
			Error  struct {
				Info any `json:"codex_error_info"` // a word, or an object with one key
			}
		}
	}
	if json.Unmarshal(line, &entry) != nil || entry.Type != "event_msg" {
		return
	}
	if entry.Payload.Info != nil {
		r.Total = entry.Payload.Info.Total
	}
	if limits := entry.Payload.Limits; limits != nil && limits.windows() != nil {
		r.Limits = *limits
	}
	if kind, ok := entry.Payload.Error.Info.(string); ok {
		r.Error = kind
	}
}
