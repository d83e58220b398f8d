package attempt

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/check"
	"eki/backend/git"
	"eki/backend/intake"
	"eki/backend/plan"
	"eki/backend/proc"
	"eki/backend/sandbox"
	"eki/backend/stack"
	"eki/backend/task"
	"eki/backend/worktree"
)

// prepare leaves a worktree that is set up and guarded. It can be cut off anywhere and repeated.
func (a *attempt) prepare(ctx context.Context) error {
	fresh := a.job.Work.V.Kind == task.FreshWork && !a.done.Prepared
	if !a.done.Prepared {
		if err := a.readBrief(ctx, fresh); err != nil {
			return err
		}
	}
	if a.task.Branch != "" && (fresh || a.Run.Attempt > 1 || len(a.Request.Earlier) > 0) {
		if err := a.tree.ClearLocks(); err != nil {
			return err
		}
	}
	open := a.reopen
	if fresh {
		open = a.startAfresh
	}
	if err := open(ctx); err != nil {
		return err
	}
	if err := a.startAudit(ctx); err != nil {
		return err
	}
	if err := a.guard(ctx); err != nil {
		return err
	}
	if err := a.shell.TrySandbox(ctx, a.task.Check != ""); err != nil {
		return err
	}
	if !a.tree.IsSetUp() {
		if err := a.setUp(ctx, fresh); err != nil {
			return err
		}
	}
	a.done.Prepared = true
	return a.saveMilestones()
}

// readBrief copies task.md into the run, so that an edit during the attempt changes nothing in it.
func (a *attempt) readBrief(ctx context.Context, fresh bool) error {
	data, err := os.ReadFile(a.Home.TaskFile(a.task.ID))
	if err != nil {
		return failed("", "%v; `eki edit %s` writes it again", err, a.task.ID)
	}
	fields, text, err := plan.ParseBrief(data)
	if err != nil {
		return failed("", "%v; `eki edit %s` opens it", err, a.task.ID)
	}
	if fresh && !slices.Equal(fields.After, a.task.After) { // edited by other means than `eki edit`
		if err := (intake.Intake{Flow: a.Flow}).Reread(ctx, a.task.ID); err != nil {
			return err
		}
		a.task.After = fields.After
	}
	a.task.Title, a.task.Check, a.done.SharedCheck = fields.Title, cmp.Or(fields.Check, a.batch.Check), fields.Check == ""
	return os.WriteFile(a.file("task.md"), []byte(text), 0o600)
}

func (a *attempt) reopen(ctx context.Context) error {
	if _, err := a.tree.Open(ctx); err != nil {
		return err
	}
	return a.found(ctx, a.opened())
}

func (a *attempt) opened() task.Opened {
	return task.Opened{Title: a.task.Title, Check: a.task.Check, Worktree: a.tree.Dir}
}

func (a *attempt) startAfresh(ctx context.Context) error {
	base, origin, err := a.findStart(ctx)
	if err != nil {
		return err
	}
	if a.tree.Branch == "" {
		if a.tree.Branch, err = a.tree.FreeBranch(ctx); err != nil {
			return err
		}
	}
	// Stored before the branch exists, or after a crash it would be taken for somebody else's.
	counted := a.job.Work.V.Counted
	a.job.Work.V.Counted = true
	if err := a.found(ctx, task.Began{Opened: a.opened(), Branch: a.tree.Branch, Base: base, Origin: origin, Counted: counted}); err != nil {
		return err
	}
	runs, err := worktree.LoadHistory(ctx, a.Store, a.task.Runs)
	if err != nil {
		return err
	}
	kept, err := a.tree.Start(ctx, base, runs)
	if kept.Ref != "" {
		a.note("the earlier work is kept in %s", kept.Ref)
	}
	if err == nil && len(kept.Files) > 0 {
		a.note("the earlier worktree's files that no commit holds are kept in %s", kept.Folder)
	}
	a.note("branch %s, from %.10s, in %s", a.tree.Branch, base, a.tree.Dir)
	return err
}

// findStart gives the base and the origin. Both are the target's tip, unless the task needs work that the target lacks.
func (a *attempt) findStart(ctx context.Context) (base, origin string, err error) {
	if base, err = a.findBase(ctx); err != nil {
		return "", "", err
	}
	parents, err := a.Store.Parents(ctx, a.task.ID)
	if err != nil || slices.ContainsFunc(parents, func(parent task.Task) bool { return parent.State != api.TaskMerged }) {
		return base, a.task.Origin, err
	}
	targets, err := stack.ReadTargets(ctx, a.tree.Shared(), a.task)
	_, tip := targets.Tip(ctx, a.task, base)
	if len(parents) > 0 {
		tip = targets.Past(ctx, a.task, base)
	}
	return cmp.Or(tip, base), cmp.Or(tip, a.task.Origin), err
}

// findBase returns the origin for a root of the graph, and otherwise its parent's branch or a join of them all.
func (a *attempt) findBase(ctx context.Context) (string, error) {
	if len(a.task.After) == 0 {
		return a.task.Origin, nil
	}
	repo, tips := a.tree.Shared(), make([]string, len(a.task.After))
	for i, id := range a.task.After {
		parent, err := a.Store.Task(ctx, id)
		if err != nil {
			return "", err
		}
		if !parent.CanBeBuiltOn() {
			return "", stopped(task.Reason{Kind: task.WaitsForParent, Task: id})
		}
		if tips[i], err = repo.Resolve(ctx, "refs/heads/"+parent.Branch); err != nil {
			return "", err
		}
		tips[i] = cmp.Or(parent.Review.Landed, tips[i], parent.Head) // after a squash merge, its branch is no part of the target
	}
	base, err := repo.Join(ctx, tips...)
	conflict, ok := errors.AsType[*git.ConflictError](err)
	if !ok {
		return base, err
	}
	if err := a.found(ctx, task.Unjoinable(conflict.Files)); err != nil {
		return "", err
	}
	return "", stopped(task.Reason{Kind: task.ParentsConflict, Task: strings.Join(a.task.After, " and "), Text: conflict.Error()})
}

func (a *attempt) guard(ctx context.Context) (err error) {
	a.shell, err = a.shellIn(ctx, a.tree, a.Env)
	return err
}

func (a *attempt) shellIn(ctx context.Context, tree *worktree.Tree, env []string) (*worktree.Shell, error) {
	shell, err := tree.Shell(ctx, env)
	if err != nil {
		return nil, err
	}
	shell.Limit, shell.Logs, shell.Started = minutes(a.Config.Budget.CheckMinutes), a.file(""), a.Started
	if a.Config.Provider[a.Run.Provider].Sandboxed() {
		err = shell.Confine(sandbox.Policy(a.Config, a.Home, env))
	}
	return shell, err
}

// trustsSetup reports whether setup may run unconfined on a commit. An agent could have changed what it runs.
func (a *attempt) trustsSetup(ctx context.Context, commit string) bool {
	return a.Config.Trusts(a.task.Repo, a.Env) && !a.Store.WrittenByAgent(ctx, commit)
}

func minutes(n float64) time.Duration { return time.Duration(n * float64(time.Minute)) }

func (a *attempt) setUp(ctx context.Context, fresh bool) error {
	if err := a.warn(ctx, a.tree.FillSubmodules(ctx)...); err != nil {
		return err
	}
	if a.batch.Setup != "" {
		if err := a.runSetup(ctx, fresh); err != nil {
			return err
		}
		if err := a.guard(ctx); err != nil { // it may have installed hooks
			return err
		}
	}
	return a.tree.MarkSetUp()
}

func (a *attempt) runSetup(ctx context.Context, fresh bool) (err error) {
	var before git.Uncommitted
	if !fresh {
		if before, err = a.tree.Uncommitted(ctx); err != nil {
			return err
		}
	}
	a.Log(api.Event{Kind: api.ToolEvent, Text: "setup: " + a.batch.Setup})
	shell := a.shell
	if fresh && len(a.task.After) == 0 && a.trustsSetup(ctx, a.task.Base) {
		shell = shell.Trusted(a.Env)
	}
	ran, err := shell.Run(ctx, "setup", a.batch.Setup)
	proc.KillPoint("task-setup")
	if err := errors.Join(err, a.Sweep()); err != nil {
		return err
	}
	if _, err := a.tree.Disown(ctx, before, true); err != nil || ran.Passed() {
		return err
	}
	ran.Hint = a.setupHint(ran.Hint)
	return a.commandFailed("the setup `"+a.batch.Setup+"`", ran, check.Read(ran))
}

func (a *attempt) setupHint(ofSandbox string) string {
	if ofSandbox == "" || a.Config.Trusts(a.task.Repo, a.Env) {
		return ofSandbox
	}
	return ofSandbox + ", and the setup of a repository in trust is not confined"
}
