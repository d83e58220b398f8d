// Package stack sets up finished tasks without paying for an agent's turns, for tests of what comes after.
package stack

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/plan"
	"eki/backend/route"
	"eki/backend/store"
	"eki/backend/task"
	"eki/backend/taskflow"
	"eki/backend/worktree"
	"eki/test/gitrepo"
	"eki/test/rig"
)

// Poem is the one file of the repository, besides .gitignore. Its lines are far enough apart to merge.
const Poem = "one\n\n\ntwo\n\n\nthree\n\n\nfour\n"

// Task is one to make. Its id is its name and "-01".
type Task struct {
	Name  string
	After string // names, with commas
	Work  string // a shell script; by default it writes a file named as the task
	Check string
	// Merged makes it one of the past, with a record but no branch.
	Merged bool
}

// Stack is a user whose tasks are all ready.
type Stack struct {
	*rig.Rig
	Repo *gitrepo.Repo // the user's checkout

	origin string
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
	s.origin = s.Repo.Commit("poem", Poem)
	db, err := store.Prepare(t.Context(), s.EkiHome, func([]string) {})
	s.Check(err)
	defer db.Close()
	flow := taskflow.New(s.EkiHome, db)
	for _, spec := range tasks {
		s.add(flow, spec)
	}
	return s
}

func (s *Stack) add(flow *taskflow.Flow, spec Task) {
	ctx, id, base := s.T.Context(), spec.Name+"-01", s.origin
	brief := plan.Brief{Title: "Add " + spec.Name, Check: spec.Check, Done: "It is there."}
	var tips []string
	for parent := range strings.FieldsFuncSeq(spec.After, func(r rune) bool { return r == ',' }) {
		brief.After, tips = append(brief.After, parent+"-01"), append(tips, s.Tip(parent))
	}
	s.Write(s.EkiHome.TaskFile(id), brief.Render())
	batch := store.TaskBatch{Token: id, Lane: store.NowLane}
	batch.Demand.V.Intent = route.Known("is a task", api.NeedsTools)
	s.Check(flow.Write(ctx, func(tx *taskflow.Tx) error {
		s.Check(tx.AddAlone(ctx, store.Plan{ID: spec.Name, Repo: s.Dir, Path: store.OneOffPath + id}, id, task.Described{Title: brief.Title, After: brief.After}))
		s.Check(tx.SetEnv(ctx, &batch, s.Environ(), nil))
		return tx.Apply(ctx, id, task.Tackled{Batch: batch.ID, Onto: "main", Origin: s.origin, Check: spec.Check})
	}))

	tree, err := worktree.TreeOf(s.EkiHome, api.Task{ID: id, Repo: s.Dir, Branch: "eki/" + id}, s.Environ())
	s.Check(err)
	if len(tips) > 0 {
		if base, err = tree.Shared().Join(ctx, tips...); err != nil {
			return
		}
	}
	head := base
	if !spec.Merged {
		_, err = tree.Start(ctx, base, nil)
		s.Check(err)
		s.In(spec.Name, cmp.Or(spec.Work, "echo "+spec.Name+" >"+spec.Name)+"\ngit add -A; git commit -qm '"+brief.Title+"'")
		head = s.Tip(spec.Name)
	}
	s.Check(flow.Write(ctx, func(tx *taskflow.Tx) error {
		s.finish(tx, id,
			task.Began{Title: brief.Title, Check: spec.Check, Worktree: tree.Dir, Branch: tree.Branch, Base: base},
			task.Committed(head), task.Checked{Commit: head, Passed: true}, task.Reported{
				Summary:   "Adds " + spec.Name + ".",
				Decisions: []api.Decision{{Option: "A plain file", Why: "it is simplest"}},
				Rejected:  []api.Decision{{Option: "A database", Why: "too much"}},
			})
		if spec.Merged {
			return tx.Apply(ctx, id, task.Merged(head))
		}
		return nil
	}))
}

// finish ends a task's run as its worker would.
func (s *Stack) finish(tx *taskflow.Tx, id string, facts ...task.Fact) {
	ctx := s.T.Context()
	t, err := tx.Task(ctx, id)
	s.Check(err)
	for _, fact := range facts {
		s.Check(tx.Apply(ctx, id, task.Found{Run: t.Run, Fact: fact}))
	}
	for _, change := range []func(*store.Run){
		(*store.Run).Claim,
		func(run *store.Run) { run.Provider, run.USD = "claude", 0.25; run.End(api.Done, "") },
	} {
		_, err := tx.Update(ctx, t.Run, func(run *store.Run) error { change(run); return nil })
		s.Check(err)
	}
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
