package agentkit

import "slices"

// Type names a kind of provider, as the config does. Each has an adapter.
type Type string

// The first two are coding agents; the others are model servers.
const (
	Claude Type = "claude"
	Codex  Type = "codex"
	OpenAI Type = "openai"
	Ollama Type = "ollama"
)

// Capabilities are what holds for every provider of one type. What differs from model to model is in a Profile.
type Capabilities struct {
	Tools     bool // reads and writes files, and runs commands
	Web       bool
	Vision    bool // sees pictures, whatever its model
	Resume    bool // keeps sessions, so a turn that was cut off goes on and is not asked again
	Terminal  bool // can open a session in a terminal UI
	Windows   bool // can be asked for its subscription's usage windows
	Dollars   bool // reports what a turn cost, so it needs no prices
	OwnModels bool // picks its model unless it is given one; otherwise eki does, from the probe

	Process      bool   // is a command that eki starts, and not a server at an address
	Discoverable bool   // is used unconfigured if its command is on PATH
	KeyVariable  string // would pay for its work in the user's terminal
}

type declaration struct {
	Type
	Capabilities
}

var declarations = []declaration{
	{Claude, Capabilities{
		Tools: true, Web: true, Vision: true, Resume: true, Terminal: true, Windows: true, Dollars: true, OwnModels: true,
		Process: true, Discoverable: true, KeyVariable: "ANTHROPIC_API_KEY",
	}},
	{Codex, Capabilities{
		Tools: true, Web: true, Vision: true, Resume: true, Terminal: true, Windows: true, OwnModels: true,
		Process: true, Discoverable: true, KeyVariable: "OPENAI_API_KEY",
	}},
	{OpenAI, Capabilities{}},
	{Ollama, Capabilities{}},
}

// Types lists every kind of provider.
func Types() (types []Type) {
	for _, d := range declarations {
		types = append(types, d.Type)
	}
	return types
}

// Can says what a provider of this type can do: nothing, if the type is unknown.
func (t Type) Can() Capabilities {
	if at := slices.IndexFunc(declarations, func(d declaration) bool { return d.Type == t }); at >= 0 {
		return declarations[at].Capabilities
	}
	return Capabilities{}
}
