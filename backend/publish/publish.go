// Package publish is the only code that pushes, opens pull requests or moves the user's own branch.
// It runs in the user's terminal, and changes what eki knows only through the engine.
package publish

import (
	"context"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
)

// Engine stores what has happened.
type Engine interface {
	Task(ctx context.Context, task string) (api.Task, error)
	Signed(ctx context.Context, task string, copies api.Signed) error
	Published(ctx context.Context, task string, step api.Published) error
	Heard(ctx context.Context, task string, feedback api.Feedback) (api.Task, error)
	// Merged is given a commit of the target branch that holds the task's work.
	Merged(ctx context.Context, task, landed string) error
}

// Stack is the tasks that are bound for one branch of one repository, parents first.
type Stack struct {
	Repo     string
	Onto     string // "" if the user was on no branch
	Tasks    []api.Candidate
	Env      []string // for git and gh
	Settings config.Promote
	Engine   Engine
}

// Stacks splits tasks by where they are bound. Each stack copies the rest from like.
func Stacks(tasks []api.Candidate, like Stack) []Stack {
	var stacks []Stack
	index := map[[2]string]int{}
	for _, candidate := range tasks {
		key := [2]string{candidate.Task.Repo, candidate.Task.Onto}
		if _, known := index[key]; !known {
			index[key] = len(stacks)
			like.Repo, like.Onto = key[0], key[1]
			stacks = append(stacks, like)
		}
		stacks[index[key]].Tasks = append(stacks[index[key]].Tasks, candidate)
	}
	return stacks
}

// git runs the user's hooks, as their own push or merge would.
func (s Stack) git() git.Repo { return git.Repo{Dir: s.Repo, Env: s.Env, Hooks: true} }

// published names the remote branches of the tasks that are still open.
func (s Stack) published() (names []string) {
	for _, c := range s.Tasks {
		if c.Publication.Name != "" && c.Task.State != api.TaskMerged && c.Task.State != api.TaskDiscarded {
			names = append(names, c.Publication.Name)
		}
	}
	return names
}

func work(task api.Task) git.Span { return git.Span{Base: task.Base, Head: task.Head} }

// Note is one sentence about one task.
type Note struct {
	Task string `json:"task"`
	Text string `json:"text"`
}
