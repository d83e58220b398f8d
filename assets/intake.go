package assets

import "embed"

// StagePrompt asks an agent for a document's open questions and its tasks.
//
//go:embed prompts/stage.md
var StagePrompt string

// StageSchema is the shape of the answer to StagePrompt.
//
//go:embed prompts/stage.schema.json
var StageSchema []byte

// LearnTask is what done means for a task that turns corrections into rules. It is a format that takes the file for the rules.
//
//go:embed prompts/learn.md
var LearnTask string

// Skills is a plugin that lets Claude Code and Codex drive eki.
//
//go:embed all:skills
var Skills embed.FS
