package agentkit

import "encoding/json"

// Request is one turn's input.
type Request struct {
	Prompt   string
	Pictures []Picture
	System   string          // added to the agent's own instructions
	Schema   json.RawMessage // when set, Result.Answer is JSON of this shape
	Local    bool            // model servers: refuse a model that is served from elsewhere, and use no proxy

	// Session is resumed if it has an id. When it has none or cannot be resumed,
	// a new one starts from History, Prompt and Progress.
	Session  Session
	Continue bool      // Session already holds Prompt, and was cut off while working on it
	History  []Message // the conversation before Prompt
	Progress string    // what earlier attempts at Prompt got done

	Dir        string
	Repository Repository // around Dir; empty outside one
	Access     Access
	Web        bool
	Sandbox    *Sandbox // nil runs commands unconfined
	Trust      bool     // load the repository's own hooks, MCP servers and env
	Skills     []Skill
	MCP        map[string]MCPServer
	OnlyMCP    bool // even with Trust, the repository's own servers are left out

	BudgetUSD float64 // for this turn; 0 is no limit

	Scratch string        // an empty private folder for this turn's raw output
	Started func(pid int) // optional; told the leader of a program's process group
	// Ready is optional. It waits for what the caller does while a program starts up; only then is the prompt handed over.
	Ready func() error
}

// Repository is a git checkout. Its paths have their links resolved.
type Repository struct {
	Root      string
	CommonDir string // the .git that all worktrees share
}

// Access is what an agent may do with files and commands.
type Access int

// Each level includes the ones before it.
const (
	NoAccess Access = iota
	ReadAccess
	WriteAccess
)

// Sandbox widens or narrows the maker's sandbox, which writes only in Dir and temp.
type Sandbox struct {
	Workspace string // a folder above Dir that may be changed just as Dir may

	Writable []string // further folders, such as build caches
	Hidden   []string // neither read nor written; Dir may lie below one
	Opened   []string // read, though the maker or a private /tmp would hide it
	Readable []string // folders below Hidden, made for this turn, that commands need
	ReadOnly []string // not written, though the maker would allow it, as it does a worktree's repository
	Hosts    []string // what commands may reach besides their own loopback
	Ports    []int    // of the machine's loopback, which commands may reach where the sandbox can open a single port
}

// Picture is an image attachment.
type Picture struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// Message is one side of an earlier exchange.
type Message struct {
	FromUser bool
	Text     string
	Pictures []Picture
}

// Skill is a folder that holds a SKILL.md.
type Skill struct {
	Name        string
	Description string // when to use it
	Dir         string
}

// MCPServer is a tool server that the agent starts.
type MCPServer struct {
	Command string
	Args    []string
	Env     map[string]string
}
