// Package api holds what travels over the engine's socket, and the client that speaks it.
package api

import (
	"fmt"
	"strconv"
	"time"

	"eki/agentkit"
)

// RunID counts runs from 1; zero means none. It is a string in JSON.
type RunID int64

// ParseRunID reads an id as a user types it.
func ParseRunID(text string) (RunID, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a run id; `eki runs` lists them", text)
	}
	return RunID(n), nil
}

// NoRun is the error for an id that no run has.
func NoRun(id RunID) error { return NotFound("there is no run %s; `eki runs` lists them", id) }

func (id RunID) String() string { return strconv.FormatInt(int64(id), 10) }

// MarshalText implements encoding.TextMarshaler.
func (id RunID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *RunID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseRunID(string(text))
	return err
}

// RunType says what a run's worker does.
type RunType string

// A TaskRun is one attempt at a task.
const (
	CommandRun RunType = "command"
	AskRun     RunType = "ask"
	TaskRun    RunType = "task"
)

// State is where a run is in its life.
type State string

// Only a plain command rests in Interrupted; any other run is queued again at once.
const (
	Queued      State = "queued"
	Running     State = "running"
	Done        State = "done"
	Failed      State = "failed"
	Cancelled   State = "cancelled"
	HandedOff   State = "handed_off"
	Interrupted State = "interrupted"
)

// Ended reports whether nothing more happens to the run without the user.
func (s State) Ended() bool { return s != Queued && s != Running }

// Run is one request and what became of it.
type Run struct {
	ID         RunID   `json:"id"`
	Type       RunType `json:"type"`
	State      State   `json:"state"`
	Title      string  `json:"title"` // the start of the request, on one line
	Dir        string  `json:"dir"`
	Thread     RunID   `json:"thread"` // the first run of its conversation
	Background bool    `json:"background"`

	Provider string `json:"provider"`
	Why      string `json:"why"`
	Waiting  string `json:"waiting"` // what a queued run waits for
	Blocker  Wait   `json:"-"`       // the same as data, within the engine
	Session  string `json:"session"`
	Next     RunID  `json:"next,omitzero"` // the run it was handed off to

	Attempt       int  `json:"attempt"`
	Interruptions int  `json:"interruptions"`
	WorkerPID     int  `json:"worker_pid"` // 0 unless running
	ExitCode      *int `json:"exit_code"`  // null until it has one

	agentkit.Usage
	CreatedAt time.Time  `json:"created_at"`
	StartedAt *time.Time `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at"`

	Reason string `json:"reason"` // why it did not end done, and the next step
	Answer string `json:"answer"` // lists leave it out unless asked
}

// RunDetail is a run with what only `eki show` needs.
type RunDetail struct {
	Run
	Text       string      `json:"text,omitempty"`
	Command    []string    `json:"command,omitempty"`
	Withheld   []string    `json:"withheld,omitempty"` // variables that the command was not given
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	Folder     string      `json:"folder"` // holds the raw output
}

// RunFilter selects runs for a list, newest first.
type RunFilter struct {
	States  []State `json:"states,omitempty"` // empty is any
	Type    RunType `json:"type,omitempty"`   // empty is any
	Limit   int     `json:"limit,omitempty"`  // 0 is all
	Answers bool    `json:"answers,omitempty"`
}

// AttachedMark is what an attached terminal writes in the lock file that it holds.
const AttachedMark = "attached"

// Attachable is how to open a run's session in its agent's own terminal UI.
type Attachable struct {
	Command []string `json:"command"`
	Env     []string `json:"env"`
	Dir     string   `json:"dir"`
	Lock    string   `json:"lock"` // while this file is locked, no worker starts on the session
}
