package config

// TaskFile is a task's task.md.
func (h Home) TaskFile(id string) string { return h.Path("tasks", id, "task.md") }

// Worktree is where a task is checked out.
func (h Home) Worktree(id string) string { return h.Path("worktrees", id) }
