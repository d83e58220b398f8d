// Package stack sets up finished tasks without paying for an agent's turns, for tests of what comes after.
package stack

import (
	"os"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/store"
	"eki/backend/taskflow"
	"eki/test/finished"
	"eki/test/gitrepo"
	"eki/test/rig"
)

// Poem is the one file of the repository, besides .gitignore. Its lines are far enough apart to merge.
const Poem = "one\n\n\ntwo\n\n\nthree\n\n\nfour\n"

// Task is one to make.
type Task = finished.Task

// Stack is a user whose tasks are all ready.
type Stack struct {
	*rig.Rig
	Repo *gitrepo.Repo // the user's checkout
}

// Chain is tasks that each come after the one before.
func Chain(names ...string) []Task {
	tasks := make([]Task, len(names))
	for i, name := range names {
		if tasks[i].Name = name; i > 0 {
			tasks[i].After = names[i-1]
		}
	}
	return tasks
}

// New makes the repository and the tasks, parents first. A task whose parents conflict must come last, and is left queued.
func New(t *testing.T, tasks ...Task) *Stack {
	t.Helper()
	t.Parallel()
	return Make(t, tasks...)
}

// Make is New for a benchmark.
func Make(t testing.TB, tasks ...Task) *Stack {
	s := &Stack{Rig: rig.New(t), Repo: gitrepo.Empty(t)}
	s.Dir, s.Repo.Env = s.Repo.Dir, s.Environ()
	s.UseClaude(rig.Unconfined)
	s.Repo.Commit(".gitignore", "*.local\nnode_modules/\n")
	s.Repo.Commit("poem", Poem)
	db, err := store.Prepare(t.Context(), s.EkiHome, func([]string) {})
	s.Check(err)
	defer db.Close()
	flow := taskflow.New(s.EkiHome, db)
	for _, spec := range tasks {
		finished.Add(t, flow, s.Repo, spec)
	}
	return s
}

// Worktree is a task's.
func (s *Stack) Worktree(name string) string { return s.EkiHome.Worktree(name + "-01") }

// HasWorktree reports whether a task's is on disk.
func (s *Stack) HasWorktree(name string) bool {
	_, err := os.Stat(s.Worktree(name))
	return err == nil
}

// In runs a shell script in a task's worktree.
func (s *Stack) In(name, script string) string {
	s.T.Helper()
	return s.Sh("cd " + s.Worktree(name) + "\n" + script)
}

// Tip is where a task's branch is.
func (s *Stack) Tip(name string) string { return s.Repo.Git("rev-parse", "eki/"+name+"-01") }

// Task is what eki knows of a task.
func (s *Stack) Task(name string) api.Task {
	s.T.Helper()
	t, err := s.Client().Task(s.T.Context(), name+"-01")
	s.Check(err)
	return t
}

// Review is `eki review TASK --json`.
func (s *Stack) Review(name string) api.Review {
	s.T.Helper()
	return rig.JSON[api.Review](s.Rig, "review", name+"-01")
}

// States checks every task's, in order. A stale one has a star.
func (s *Stack) States(want string) {
	s.T.Helper()
	tasks := rig.JSON[[]api.Task](s.Rig, "tasks")
	var got []string
	for _, t := range tasks {
		if t.Stale != "" {
			t.State += "*"
		}
		got = append(got, string(t.State))
	}
	if strings.Join(got, " ") != want {
		s.T.Fatalf("the tasks are %v, want %s\n%s", got, want, s.Must("tasks"))
	}
}

// Says runs eki, which must exit with code and print each text.
func (s *Stack) Says(code int, line string, texts ...string) string {
	s.T.Helper()
	result := s.Eki(strings.Fields(line)...)
	output := result.Stdout + result.Stderr
	if result.Code != code {
		s.T.Fatalf("eki %s exited %d, want %d:\n%s", line, result.Code, code, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			s.T.Fatalf("eki %s did not say %q:\n%s", line, text, output)
		}
	}
	return output
}

// Equal fails the test unless two texts are the same.
func (s *Stack) Equal(got, want string) {
	s.T.Helper()
	if got != want {
		s.T.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}
