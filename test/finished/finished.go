// Package finished stores tasks as if an agent had done them, with no engine.
package finished

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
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
)

// Task is one to make. Its id is its name and "-01".
type Task struct {
	Name    string
	After   string // names, with commas
	Work    string // a shell script; by default it writes a file named as the task
	Check   string
	Secrets []string // variables that its batch was tackled with
	// Merged makes it one of the past, with a record but no branch.
	Merged bool
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Add makes a ready task in a batch of its own. One whose parents conflict is left queued.
func Add(t testing.TB, flow *taskflow.Flow, repo *gitrepo.Repo, spec Task) {
	ctx, id, origin := t.Context(), spec.Name+"-01", repo.Git("rev-parse", "main")
	brief := plan.Brief{Title: "Add " + spec.Name, Check: spec.Check, Done: "It is there."}
	var tips []string
	for parent := range strings.FieldsFuncSeq(spec.After, func(r rune) bool { return r == ',' }) {
		brief.After, tips = append(brief.After, parent+"-01"), append(tips, repo.Git("rev-parse", "eki/"+parent+"-01"))
	}
	check(t, os.MkdirAll(filepath.Dir(flow.Home.TaskFile(id)), 0o700))
	check(t, os.WriteFile(flow.Home.TaskFile(id), []byte(brief.Render()), 0o600))
	batch := store.TaskBatch{Token: id, Lane: store.NowLane}
	batch.Demand.V.Intent = route.Known("is a task", api.NeedsTools)
	check(t, flow.Write(ctx, func(tx *taskflow.Tx) error {
		check(t, tx.AddAlone(ctx, store.Plan{ID: spec.Name, Repo: repo.Dir, Path: store.OneOffPath + id}, id, task.Described{Title: brief.Title, After: brief.After}))
		check(t, tx.SetEnv(ctx, &batch, repo.Env, spec.Secrets))
		return tx.Apply(ctx, id, task.Tackled{Batch: batch.ID, Onto: "main", Origin: origin, Check: spec.Check})
	}))

	tree, err := worktree.TreeOf(flow.Home, api.Task{ID: id, Repo: repo.Dir, Branch: "eki/" + id}, repo.Env)
	check(t, err)
	base, head := origin, origin
	if len(tips) > 0 {
		if base, err = tree.Shared().Join(ctx, tips...); err != nil {
			return
		}
	}
	if !spec.Merged {
		_, err = tree.Start(ctx, base, nil)
		check(t, err)
		work := exec.Command("sh", "-ec", cmp.Or(spec.Work, "echo "+spec.Name+" >"+spec.Name)+"\ngit add -A; git commit -qm '"+brief.Title+"'")
		work.Dir, work.Env, work.Stderr = tree.Dir, repo.Env, os.Stderr
		check(t, work.Run())
		head = repo.Git("rev-parse", tree.Branch)
	}
	EndRun(t, flow, id, api.Done,
		task.Began{Title: brief.Title, Check: spec.Check, Worktree: tree.Dir, Branch: tree.Branch, Base: base},
		task.Committed(head), task.Checked{Commit: head, Passed: true}, task.Reported{
			Summary:   "Adds " + spec.Name + ".",
			Decisions: []api.Decision{{Option: "A plain file", Why: "it is simplest"}},
			Rejected:  []api.Decision{{Option: "A database", Why: "too much"}},
		})
	if spec.Merged {
		_, err = flow.Apply(ctx, id, task.Merged(head))
		check(t, err)
	}
}

// EndRun ends a task's queued run as a worker would that had found the facts.
func EndRun(t testing.TB, flow *taskflow.Flow, id string, state api.State, facts ...task.Fact) {
	ctx := t.Context()
	check(t, flow.Write(ctx, func(tx *taskflow.Tx) error {
		now, err := tx.Task(ctx, id)
		check(t, err)
		_, err = tx.Update(ctx, now.Run, func(run *store.Run) error { run.Claim(); return nil })
		check(t, err)
		for _, fact := range facts {
			check(t, tx.Apply(ctx, id, task.Found{Run: now.Run, Fact: fact}))
		}
		_, err = tx.Update(ctx, now.Run, func(run *store.Run) error {
			run.Provider, run.USD = "claude", 0.25
			run.End(state, "")
			return nil
		})
		return err
	}))
}
