// Package tackle puts tasks in the queue, and takes them out: a plan's drafts, a single request, a retry or an answer.
package tackle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
	"eki/backend/intake"
	"eki/backend/plan"
	"eki/backend/route"
	"eki/backend/store"
	"eki/backend/submit"
	"eki/backend/task"
	"eki/backend/taskflow"
)

// Queue is what this package needs of the engine.
type Queue interface {
	Runs(context.Context, api.RunFilter) ([]api.Run, error)
	Cancel(context.Context, api.RunID) (api.Run, error)
}

// Tackler serves the commands that start, stop and list tasks.
type Tackler struct {
	*taskflow.Flow
	Submitter *submit.Submitter
	Queue     Queue
}

// batch is one that is not yet stored.
type batch struct {
	store.TaskBatch
	draft                       *submit.Draft
	repo, onto, origin, cutFrom string
	notes                       []string
}

// Tackle queues the drafts of a plan or repository as one batch, together with the tasks that wait there.
func (k *Tackler) Tackle(ctx context.Context, req api.Tackle) (api.Tackled, error) {
	ids, repo, err := k.waitingToBeTackled(ctx, req)
	if err != nil || len(ids) == 0 {
		return api.Tackled{Tasks: []api.Task{}}, err
	}
	run := store.Run{Type: api.TaskRun, Background: true, Lane: submit.Lane(api.TaskRun, !req.Now), Token: req.Token}
	run.Demand.V = store.Demand{Intent: route.Known("a task", api.NeedsTools), To: req.To}
	d, err := k.Submitter.NewDraft(run, store.Request{}, req.Env)
	if err != nil {
		return api.Tackled{}, err
	}
	b, err := k.newBatch(ctx, d, repo, req.Base)
	if err != nil {
		return api.Tackled{}, err
	}
	b.BaseCheck.V.Regardless = req.Regardless
	if err := k.Write(ctx, func(tx *taskflow.Tx) error { return k.start(ctx, tx, b, ids...) }); err != nil {
		return api.Tackled{}, err
	}
	recent, err := k.RecentTasks(ctx, 0)
	tasks := slices.DeleteFunc(recent.Tasks, func(t api.Task) bool { return !slices.Contains(ids, t.ID) })
	return api.Tackled{Tasks: tasks, Notes: b.notes, BaseCheck: b.BaseCheck.V.Run}, err
}

// waitingToBeTackled names tasks of one repository, or none if tackling would change nothing.
func (k *Tackler) waitingToBeTackled(ctx context.Context, req api.Tackle) (ids []string, repo string, err error) {
	tasks, err := k.Store.OpenTasks(ctx)
	here, inRepo := git.Locate(req.Dir)
	due, _ := k.Store.HasBatch(ctx, req.Token)
	for _, t := range tasks {
		// A one-off has a provider and attachments of its own.
		wanted := t.Plan == req.Plan || req.Plan == "" && !t.OneOff && (!inRepo || t.Repo == here.Root)
		if !wanted || t.State != api.TaskDraft && t.State != api.TaskBlocked && t.State != api.TaskQueued {
			continue
		}
		if repo = cmp.Or(repo, t.Repo); t.Repo != repo {
			return nil, "", api.Refuse("tasks wait in %s and in %s; run `eki tackle` in the repository that you mean", repo, t.Repo)
		}
		ids, due = append(ids, t.ID), due || t.State == api.TaskDraft || t.Held || req.Regardless && t.Wait.Kind == api.BaseWait
	}
	if len(ids) > 0 { // a task.md may have been edited by other means than `eki edit`
		err = intake.Intake{Flow: k.Flow}.Reread(ctx, ids...)
	}
	if !due && !req.Now && req.To == "" {
		ids = nil
	}
	return ids, repo, err
}

// newBatch refuses work that no provider could take, and reads what the user's checkout says now.
func (k *Tackler) newBatch(ctx context.Context, d *submit.Draft, repo, base string) (*batch, error) {
	d.Run.Type = api.TaskRun
	if err := k.Submitter.Admit(ctx, d); err != nil {
		return nil, err
	}
	b := &batch{draft: d, repo: repo, Token: d.Run.Token, Lane: d.Run.Lane, Background: d.Run.Background, Demand: d.Run.Demand}
	b.Env.V, b.Attached.V = d.Request.Env, store.Request{Files: d.Request.Files, Pictures: d.Request.Pictures}
	if err := b.readRepository(); err != nil {
		return nil, err
	}
	if err := b.findOrigin(ctx, base); err != nil {
		return nil, err
	}
	b.noteEdits(ctx, k.Store.PlanPaths(ctx, repo))
	budget := d.Config.Budget
	b.note("limits: $%g a task, $%g for the batch, %g minutes an attempt", budget.Task, budget.Batch, budget.Minutes)
	for _, found := range d.Providers() {
		if found.Can().Tools && !found.Can().Dollars && d.Config.Provider[found.Name].PriceOut == 0 && cmp.Or(d.Run.Demand.V.To, found.Name) == found.Name {
			b.note("%s reports no dollars: there a task is bounded by the time limit and by your usage windows", found.Name)
		}
	}
	return b, nil
}

func (b *batch) note(format string, args ...any) {
	b.notes = append(b.notes, fmt.Sprintf(format, args...))
}

func (b *batch) readRepository() error {
	if _, err := os.Stat(b.repo); errors.Is(err, fs.ErrNotExist) {
		return api.Refuse("the git checkout at %s is gone; put it back there, or give its tasks up with `eki discard`", b.repo)
	}
	if _, ok := git.Locate(b.repo); !ok {
		return api.Refuse("%s is not a git checkout, and tasks need one; `git init` and a first commit make it one", b.repo)
	}
	settings, err := config.LoadRepository(b.repo)
	if err != nil {
		return api.Refuse("%w", err)
	}
	if b.Setup, b.Check = settings.Setup, settings.Check; b.Setup != "" {
		b.note("setup, from .eki.toml: %s", b.Setup)
	}
	return nil
}

// findOrigin also pins it, because hours may pass before a worktree is cut from it.
func (b *batch) findOrigin(ctx context.Context, base string) (err error) {
	repo, revision := git.Repo{Dir: b.repo, Env: b.Env.V}, cmp.Or(base, "HEAD")
	switch b.origin, err = repo.Resolve(ctx, revision); {
	case err != nil:
		return api.Refuse("%w", err)
	case b.origin == "" && base != "":
		return api.Refuse("--base %s names no commit in %s; give a branch, a tag or a commit id", base, b.repo)
	case b.origin == "":
		return api.Refuse("%s has no commit to cut a branch from; make a first one", b.repo)
	}
	full, _ := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision) // empty unless it is a ref
	if remote, ok := strings.CutPrefix(full, "refs/remotes/"); ok {
		_, b.onto, _ = strings.Cut(remote, "/")
		b.cutFrom = full
	} else if name, ok := strings.CutPrefix(full, "refs/heads/"); ok {
		b.onto = name
	}
	b.note("branches are cut from %s (%.10s)", cmp.Or(base, b.onto, "a detached HEAD"), b.origin)
	return repo.SetRefs(ctx, map[string]string{"refs/eki/origins/" + b.origin: b.origin})
}

// noteEdits leaves out the plans, which reach their tasks whether or not they are committed.
func (b *batch) noteEdits(ctx context.Context, plans []string) {
	status, err := git.Repo{Dir: b.repo, Env: b.Env.V}.Uncommitted(ctx)
	paths := slices.DeleteFunc(slices.Concat(status.Tracked, status.Untracked), func(name string) bool {
		return slices.Contains(plans, name) || slices.Contains(plans, path.Dir(name))
	})
	if err == nil && status.Head == b.origin && len(paths) > 0 {
		b.note("your uncommitted edits are left out: %s", some(paths))
	}
}

func some(names []string) string {
	const most = 5
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// start stores the batch and puts the tasks in it, once, however often the request is sent.
// Each gets the check that its task.md or the repository names, and the first note says which have none.
func (k *Tackler) start(ctx context.Context, tx *taskflow.Tx, b *batch, ids ...string) error {
	sent, err := tx.HasBatch(ctx, b.Token)
	if !sent && err == nil {
		err = tx.SetEnv(ctx, &b.TaskBatch, b.draft.Request.Env, b.draft.Secrets)
	}
	if err != nil {
		return err
	}
	var unchecked []string
	var events []task.Tackled
	shared := false
	for _, id := range ids {
		var fields plan.Fields
		data, err := os.ReadFile(k.Home.TaskFile(id))
		if err == nil {
			fields, _, err = plan.ParseBrief(data)
		}
		if err != nil {
			return api.Refuse("%s: %w; `eki edit %[1]s` opens it", id, err)
		}
		check := cmp.Or(fields.Check, b.Check)
		if shared = shared || check != fields.Check; check == "" {
			unchecked = append(unchecked, id)
		}
		events = append(events, task.Tackled{Batch: b.ID, Check: check, Onto: b.onto, Origin: b.origin, CutFrom: b.cutFrom})
	}
	if shared {
		b.note("check, from .eki.toml: %s", b.Check)
		b.BaseCheck.V.Command = b.Check
	}
	if len(unchecked) > 0 {
		b.notes = slices.Insert(b.notes, 0, "no check for "+some(unchecked)+
			`: nothing will test the work, and it will show as unchecked; add "check:" to a task, or check = "..." to .eki.toml`)
	}
	if sent {
		return nil
	}
	if err := b.checkBase(ctx, tx, ids); err != nil {
		return err
	}
	for i, id := range ids {
		if err := tx.Apply(ctx, id, events[i]); err != nil {
			return err
		}
	}
	return tx.HoldOrFree(ctx, b.TaskBatch)
}

// checkBase queues the batch's first run, if it has something to try. A single ask is not kept waiting for one.
func (b *batch) checkBase(ctx context.Context, tx *taskflow.Tx, ids []string) error {
	if b.Setup == "" && b.BaseCheck.V.Command == "" {
		return nil
	}
	t, err := tx.Task(ctx, ids[0])
	if err != nil || t.OneOff {
		return err
	}
	provider := b.draft.Run.Provider
	for _, found := range b.draft.Providers() { // routing names none while all are at their limits
		if found.Can().Tools {
			provider = cmp.Or(provider, b.Demand.V.To, found.Name)
		}
	}
	return tx.CheckBase(ctx, &b.TaskBatch, t, provider)
}
