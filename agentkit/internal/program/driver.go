// Package program runs a coding agent's command-line tool for one turn and reads back what it wrote.
// A Dialect supplies what differs between the tools.
package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"eki/agentkit"
)

// Dialect is one tool's command line and output format.
type Dialect interface {
	// Prepare writes what the tool needs into folder. The request's prompt and pictures are final.
	Prepare(ctx context.Context, req agentkit.Request, folder Folder) (Launch, error)
	// Parser reads the output of the launch in folder.
	Parser(folder Folder, emit func(agentkit.Event)) Parser
}

// Launch is one start of a tool.
type Launch struct {
	Args  []string // the first is the program
	Env   []string
	Stdin []byte
	// Before runs while the tool starts up, and an error keeps Stdin from it.
	Before []func() error
}

// Parser turns a tool's output into events. The same files always give the same events.
type Parser interface {
	Line(line []byte)
	// Finished reports whether the tool has given its result.
	Finished() bool
	// Close ends the output and says how the launch went.
	Close(exit Exit) Outcome
}

// Outcome is how a launch went.
type Outcome struct {
	agentkit.Result
	Refused bool // the tool gave up before it had a session
}

// Refusal is an error that ends a turn in a particular way.
type Refusal agentkit.Result

func (r Refusal) Error() string { return r.Reason }

// Driver implements the parts of agentkit.Program that all tools share.
type Driver struct{ Dialect Dialect }

// A turn has a second launch when its session cannot be resumed.
func launches(scratch string) (first, second Folder) {
	return Folder(filepath.Join(scratch, "agent")), Folder(filepath.Join(scratch, "agent-afresh"))
}

const afreshNote = "the session cannot be resumed, so a new one starts from the request and a note of progress"

// Run carries out one turn.
func (d Driver) Run(ctx context.Context, req agentkit.Request, emit func(agentkit.Event)) agentkit.Result {
	first, second := launches(req.Scratch)
	outcome := d.launch(ctx, req, first, emit)
	if req.Session.ID == "" || ctx.Err() != nil || !outcome.Refused && outcome.End != agentkit.TooLong {
		return outcome.Result
	}
	if err := os.MkdirAll(string(second), 0o700); err != nil { // before the note, so that Replay has it too
		return failure(ctx, err).Result
	}
	emit(agentkit.Event{Kind: agentkit.NoteEvent, Text: afreshNote})
	req.Session = agentkit.Session{}
	return d.launch(ctx, req, second, emit).Result
}

func (d Driver) launch(ctx context.Context, req agentkit.Request, folder Folder, emit func(agentkit.Event)) Outcome {
	if err := os.MkdirAll(folder.Private(), 0o700); err != nil {
		return failure(ctx, err)
	}
	defer func() { _ = folder.tidy() }()
	// Sandboxes compare resolved paths.
	dir, err := filepath.EvalSymlinks(req.Dir)
	if err != nil {
		return failure(ctx, fmt.Errorf("cannot work in its folder: %w", err))
	}
	if req.Dir = dir; req.Sandbox != nil && req.Access != agentkit.NoAccess && slices.Contains(req.Sandbox.Hidden, dir) {
		return failure(ctx, fmt.Errorf("%s is closed to agents; ask from a project's folder", dir))
	}
	launch, err := d.Dialect.Prepare(ctx, compose(req), folder)
	if err != nil {
		return failure(ctx, err)
	}
	defer folder.share()()
	parser := d.Dialect.Parser(folder, emit)
	exit, err := execute(ctx, launch, req, folder, parser)
	if err != nil {
		return failure(ctx, err)
	}
	_ = folder.Save(exitFile, exit) // without it Replay says Interrupted, which is safe
	return parser.Close(exit)
}

func failure(ctx context.Context, err error) Outcome {
	if ctx.Err() != nil {
		return Exit{}.WithoutResult("the agent", false)
	}
	if refusal, ok := errors.AsType[Refusal](err); ok {
		return Outcome{Result: agentkit.Result(refusal)}
	}
	return Outcome{End: agentkit.Failed, Reason: err.Error()}
}

// Replay emits again what Run did.
func (d Driver) Replay(scratch string, emit func(agentkit.Event)) agentkit.Result {
	first, second := launches(scratch)
	outcome := d.replay(first, emit)
	if _, err := os.Stat(string(second)); err == nil {
		emit(agentkit.Event{Kind: agentkit.NoteEvent, Text: afreshNote})
		outcome = d.replay(second, emit)
	}
	if outcome.Refused { // Run might have gone on with a new session
		return Exit{}.WithoutResult("the agent", false).Result
	}
	return outcome.Result
}

func (d Driver) replay(folder Folder, emit func(agentkit.Event)) Outcome {
	var exit Exit
	file, err := os.Open(folder.Path(StdoutFile))
	if err != nil {
		return exit.WithoutResult("the agent", false)
	}
	defer file.Close()
	parser := d.Dialect.Parser(folder, emit)
	NewLines(file).Drain(parser.Line)
	folder.Load(exitFile, &exit)
	return parser.Close(exit)
}

// Tidy removes what a killed turn left.
func (d Driver) Tidy(scratch string) error {
	first, second := launches(scratch)
	return errors.Join(first.tidy(), second.tidy())
}

// Folder holds one launch's files.
type Folder string

// StdoutFile holds a launch's raw output.
const StdoutFile = "stdout.jsonl"

const (
	stderrFile = "stderr.log"
	exitFile   = "exit.json"
)

// Path names a file that is kept.
func (f Folder) Path(name string) string { return filepath.Join(string(f), name) }

// Private names a file that is deleted when the launch ends, so it may hold a secret or be large.
func (f Folder) Private(names ...string) string {
	return filepath.Join(f.Path("input"), filepath.Join(names...))
}

// Save keeps a value for Load.
func (f Folder) Save(name string, value any) error { return WriteJSON(f.Path(name), value) }

// Load leaves value alone if nothing whole was saved.
func (f Folder) Load(name string, value any) {
	if data, err := os.ReadFile(f.Path(name)); err == nil {
		_ = json.Unmarshal(data, value)
	}
}

// WriteJSON writes a file that only its owner can read, and any folders above it.
func WriteJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
