package api

import (
	"encoding/json"
	"fmt"
	"strings"

	"eki/agentkit"
)

// Limits on one request.
const (
	MaxTextBytes    = 8 << 20
	MaxPictureBytes = 20 << 20
)

// Caller is where a request comes from.
type Caller struct {
	Dir string `json:"dir"` // absolute; empty gives an agent a scratch folder
	// Env is the caller's whole environment. The engine stores only what the run may have.
	Env   []string `json:"env"`
	Umask *int     `json:"umask,omitempty"`
}

// Submission asks for a run: of a plain command if Command is set, else of a model or agent.
type Submission struct {
	Caller
	Token      string `json:"token"` // set by the client, so that sending it twice queues one run
	Background bool   `json:"background,omitempty"`

	Command []string `json:"command,omitempty"`
	Rerun   bool     `json:"rerun,omitempty"`    // safe to repeat after an interruption
	PassEnv []string `json:"pass_env,omitempty"` // names to pass although they look secret
	Input   string   `json:"input,omitempty"`    // names the socket at which the caller lends its standard input

	Text     string             `json:"text,omitempty"` // as typed: intent is read from this alone
	Files    []File             `json:"files,omitempty"`
	Pictures []agentkit.Picture `json:"pictures,omitempty"`
	To       string             `json:"to,omitempty"`
	Local    bool               `json:"local,omitempty"`
	Continue bool               `json:"continue,omitempty"` // the last thread in Dir
	// Branch makes it a task of its own, or keeps it from being one. Unset, background work on code is one.
	Branch *bool `json:"branch,omitempty"`
	Issue  Issue `json:"issue,omitzero"`  // with Branch: the one that the task is named after, and resolves
	Thread RunID `json:"thread,omitzero"` // any run of the thread to continue
	// Schema makes the ask a study: an agent reads Dir, changes nothing, and answers with JSON of this shape.
	Schema json.RawMessage `json:"schema,omitempty"`
}

// File is attached or piped text.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Issue is one on the repository's GitHub.
type Issue struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
}

const attachmentStart = "\n\n<attachment"

// Attach puts files after typed text, each marked off by a tag that nothing in it can close.
func Attach(typed string, files ...File) string {
	var text strings.Builder
	text.WriteString(typed)
	for _, file := range files {
		suffix, lower := "", strings.ToLower(file.Text)
		for strings.Contains(lower, "</attachment"+suffix) {
			suffix += suffix + "-x"
		}
		fmt.Fprintf(&text, attachmentStart+"%s name=%q>\n%s\n</attachment%[1]s>", suffix, file.Name, strings.TrimSuffix(file.Text, "\n"))
	}
	return text.String()
}

// Typed is the part of a text that comes before its attachments.
func Typed(text string) string {
	typed, _, _ := strings.Cut(text, attachmentStart)
	return typed
}

// TextBytes is the size of everything in the submission that is text.
func (s Submission) TextBytes() int {
	size := len(s.Text)
	for _, file := range s.Files {
		size += len(file.Text)
	}
	return size
}

// CheckSize refuses a submission that is over a limit.
func (s Submission) CheckSize() error {
	pictureBytes := 0
	for _, picture := range s.Pictures {
		pictureBytes += len(picture.Data)
	}
	switch {
	case s.TextBytes() > MaxTextBytes:
		return Refuse("the request is over the limit of %d MiB of text; send less, or name the file for an agent to read", MaxTextBytes>>20)
	case pictureBytes > MaxPictureBytes:
		return Refuse("the pictures are over the limit of %d MiB; send fewer or smaller ones", MaxPictureBytes>>20)
	}
	return nil
}

// Receipt acknowledges a committed run.
type Receipt struct {
	ID       RunID    `json:"id"`
	Task     string   `json:"task,omitempty"`     // set if the run is an attempt at a task
	Withheld []string `json:"withheld,omitempty"` // variables that the command will not get
	Notes    []string `json:"notes,omitempty"`    // to show the user
}

// Retry asks for another attempt at a run.
type Retry struct {
	Caller
	Token string `json:"token"`
	To    string `json:"to,omitempty"`
}
