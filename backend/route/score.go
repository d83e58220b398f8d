package route

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"eki/backend/api"
	"eki/backend/config"
)

// Tally counts how a set of labelled requests was classified.
type Tally struct {
	Rows       int `json:"rows"`
	Right      int `json:"right"`
	Work       int `json:"code_and_web"`
	WorkToChat int `json:"code_and_web_sent_to_chat"`
}

// Miss is a request whose kind differs from its label.
type Miss struct {
	Line  int        `json:"line"`
	Text  string     `json:"text"`
	Label api.Kind   `json:"label"`
	Got   api.Intent `json:"got"`
}

// Scores is how the rules and the embedded model did on a labelled file.
type Scores struct {
	Tally
	ByDecider map[api.Decider]Tally `json:"by_decider"`
	BySource  map[string]Tally      `json:"by_source"`
	Misses    []Miss                `json:"misses"`
}

type labelled struct {
	Text   string   `json:"text"`
	Kind   api.Kind `json:"kind"`
	Source string   `json:"source"`
}

const rowShape = `{"text": "…", "kind": "chat"}, where the kind is chat, code, web or vision`

// Score classifies each line of a JSONL file as the first request of a thread.
func Score(file io.Reader, rules []config.Rule) (Scores, error) {
	scores := Scores{ByDecider: map[api.Decider]Tally{}, BySource: map[string]Tally{}, Misses: []Miss{}}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, api.MaxTextBytes)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		row, err := readRow(lines.Bytes())
		if err != nil {
			return scores, fmt.Errorf("line %d: %w; write each line as %s", number, err, rowShape)
		}
		scores.add(number, row, Classify(Request{Text: row.Text, Pictures: row.Kind == api.VisionKind, Rules: rules}))
	}
	if err := lines.Err(); err != nil {
		return scores, fmt.Errorf("line %d: %w", number, err)
	}
	if scores.Rows == 0 {
		return scores, errors.New("no requests to score; write each line as " + rowShape)
	}
	return scores, nil
}

func readRow(line []byte) (row labelled, err error) {
	switch err := json.Unmarshal(line, &row); {
	case err != nil:
		return row, err
	case row.Text == "":
		return row, errors.New("it has no text")
	case row.Kind != api.VisionKind && !slices.Contains(kinds[:], row.Kind):
		return row, fmt.Errorf("its kind is %q", row.Kind)
	}
	return row, nil
}

func (s *Scores) add(line int, row labelled, got api.Intent) {
	source := cmp.Or(row.Source, "unnamed")
	s.Tally = s.with(row.Kind, got.Kind)
	s.ByDecider[got.DecidedBy] = s.ByDecider[got.DecidedBy].with(row.Kind, got.Kind)
	s.BySource[source] = s.BySource[source].with(row.Kind, got.Kind)
	if got.Kind != row.Kind {
		s.Misses = append(s.Misses, Miss{line, row.Text, row.Kind, got})
	}
}

func (t Tally) with(label, got api.Kind) Tally {
	t.Rows++
	if got == label {
		t.Right++
	}
	if label == api.CodeKind || label == api.WebKind {
		t.Work++
		if got == api.ChatKind {
			t.WorkToChat++
		}
	}
	return t
}
