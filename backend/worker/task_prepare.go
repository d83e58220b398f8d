package worker

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/intake"
	"eki/backend/plan"
	"eki/backend/proc"
	"eki/backend/sandbox"
	"eki/backend/task"
	"eki/backend/worktree"
)

// prepare leaves a worktree that is set up and guarded. It can be cut off anywhere and repeated.
func (j *taskJob) prepare(ctx context.Context) error {
	fresh := j.job.Work.V.Kind == task.FreshWork && !j.done.Prepared
	if !j.done.Prepared {
		if err := j.readBrief(ctx, fresh); err != nil {
			return err
		}
	}
	if j.task.Branch != "" && (fresh || j.id.Number > 1 || len(j.request.Earlier) > 0) {
		if err := j.tree.ClearLocks(); err != nil {
			return err
		}
	}
	open := j.reopen
	if fresh {
		open = j.startAfresh
	}
	if err := open(ctx); err != nil {
		return err
	}
	if err := j.startAudit(ctx); err != nil {
		return err
	}
	if err := j.guard(ctx); err != nil {
		return err
	}
	if err := j.shell.TrySandbox(ctx, j.task.Check != ""); err != nil {
		return err
	}
	if !j.tree.Furnished() {
		if err := j.furnish(ctx, fresh); err != nil {
			return err
		}
	}
	j.done.Prepared = true
	return j.saveMilestones()
}

// readBrief copies task.md into the run, so that an edit during the attempt changes nothing in it.
func (j *taskJob) readBrief(ctx context.Context, fresh bool) error {
	data, err := os.ReadFile(j.home.TaskFile(j.task.ID))
	if err != nil {
		return failed("", "%v; `eki edit %s` writes it again", err, j.task.ID)
	}
	fields, text, err := plan.ParseBrief(data)
	if err != nil {
		return failed("", "%v; `eki edit %s` opens it", err, j.task.ID)
	}
	if fresh && !slices.Equal(fields.After, j.task.After) { // edited by other means than `eki edit`
		if err := (intake.Intake{Flow: j.flow}).Reread(ctx, j.task.ID); err != nil {
			return err
		}
		j.task.After = fields.After
	}
	j.task.Title, j.task.Check = fields.Title, cmp.Or(fields.Check, j.batch.Check)
	return os.WriteFile(j.file("task.md"), []byte(text), 0o600)
}

func (j *taskJob) reopen(ctx context.Context) error {
	if _, err := j.tree.Open(ctx); err != nil {
		return err
	}
	return j.found(ctx, j.opened())
}

func (j *taskJob) opened() task.Opened {
	return task.Opened{Title: j.task.Title, Check: j.task.Check, Worktree: j.tree.Dir}
}

func (j *taskJob) startAfresh(ctx context.Context) error {
	base, err := j.findBase(ctx)
	if err != nil {
		return err
	}
	if j.tree.Branch == "" {
		if j.tree.Branch, err = j.tree.FreeBranch(ctx); err != nil {
			return err
		}
	}
	// Stored before the branch exists, or after a crash it would be taken for somebody else's.
	counted := j.job.Work.V.Counted
	j.job.Work.V.Counted = true
	if err := j.found(ctx, task.Began{Opened: j.opened(), Branch: j.tree.Branch, Base: base, Counted: counted}); err != nil {
		return err
	}
	runs, err := worktree.LoadHistory(ctx, j.store, j.task.Runs)
	if err != nil {
		return err
	}
	kept, err := j.tree.Start(ctx, base, runs)
	if kept.Ref != "" {
		j.note("the earlier work is kept in %s", kept.Ref)
	}
	if err == nil && len(kept.Files) > 0 {
		j.note("the earlier worktree's files that no commit holds are kept in %s", kept.Folder)
	}
	j.note("branch %s, from %.10s, in %s", j.tree.Branch, base, j.tree.Dir)
	return err
}

// findBase returns the origin for a root of the graph, and otherwise its parent's branch or a join of them all.
func (j *taskJob) findBase(ctx context.Context) (string, error) {
	if len(j.task.After) == 0 {
		return j.task.Origin, nil
	}
	repo, tips := j.tree.Shared(), make([]string, len(j.task.After))
	for i, id := range j.task.After {
		parent, err := j.store.Task(ctx, id)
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
	if err := j.found(ctx, task.Unjoinable(conflict.Files)); err != nil {
		return "", err
	}
	return "", stopped(task.Reason{Kind: task.ParentsConflict, Task: strings.Join(j.task.After, " and "), Text: conflict.Error()})
}

func (j *taskJob) guard(ctx context.Context) (err error) {
	j.shell, err = j.shellIn(ctx, j.tree, j.setup.env)
	return err
}

func (j *taskJob) shellIn(ctx context.Context, tree *worktree.Tree, env []string) (*worktree.Shell, error) {
	shell, err := tree.Shell(ctx, env)
	if err != nil {
		return nil, err
	}
	shell.Limit, shell.Logs, shell.Started = minutes(j.setup.config.Budget.CheckMinutes), j.file(""), j.journal.started
	if j.setup.config.Provider[j.run.Provider].Sandboxed() {
		err = shell.Confine(sandbox.Policy(j.setup.config, j.home, env))
	}
	return shell, err
}

// trustsSetup reports whether setup may run unconfined on a commit. An agent could have changed what it runs.
func (j *taskJob) trustsSetup(ctx context.Context, commit string) bool {
	return j.setup.config.Trusts(j.task.Repo, j.setup.env) && !j.store.WrittenByAgent(ctx, commit)
}

func minutes(n float64) time.Duration { return time.Duration(n * float64(time.Minute)) }

func (j *taskJob) furnish(ctx context.Context, fresh bool) error {
	if err := j.warn(ctx, j.tree.FillSubmodules(ctx)...); err != nil {
		return err
	}
	if j.batch.Setup != "" {
		if err := j.runSetup(ctx, fresh); err != nil {
			return err
		}
		if err := j.guard(ctx); err != nil { // it may have installed hooks
			return err
		}
	}
	return j.tree.MarkFurnished()
}

func (j *taskJob) runSetup(ctx context.Context, fresh bool) (err error) {
	var before git.Uncommitted
	if !fresh {
		if before, err = j.tree.Uncommitted(ctx); err != nil {
			return err
		}
	}
	j.events.Add(api.Event{Kind: api.ToolEvent, Text: "setup: " + j.batch.Setup})
	shell := j.shell
	if fresh && len(j.task.After) == 0 && j.trustsSetup(ctx, j.task.Base) {
		shell = shell.Trusted(j.setup.env)
	}
	ran, err := shell.Run(ctx, "setup", j.batch.Setup)
	proc.KillPoint("task-setup")
	if err := errors.Join(err, j.family().Sweep()); err != nil {
		return err
	}
	if _, err := j.tree.Disown(ctx, before, true); err != nil || ran.Passed() {
		return err
	}
	return j.setupFailed(ran)
}

func (j *taskJob) setupFailed(ran worktree.Ran) error {
	if ran.Hint != "" && !j.setup.config.Trusts(j.task.Repo, j.setup.env) {
		ran.Hint += ", and the setup of a repository in trust is not confined"
	}
	return j.commandFailed("the setup `"+j.batch.Setup+"`", ran)
}
