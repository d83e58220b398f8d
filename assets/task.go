package assets

import _ "embed" // for go:embed

// TaskSystem is added to the instructions of an agent that works on a task.
//
//go:embed task/system.md
var TaskSystem string

// TaskSchema is the shape of that agent's result.
//
//go:embed task/result.json
var TaskSchema []byte
