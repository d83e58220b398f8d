package engine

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
)

// shift is a batch that is not yet stored.
type shift struct {
	store.TaskBatch
	repo    string
	secrets []string
	notes   []string

	onto, origin string
}

// Tackle queues the drafts of a plan or repository as one batch, together with the tasks that wait there.
func (e *Engine) Tackle(ctx context.Context, req api.Tackle) (api.Tackled, error) {
	tasks, err := e.waitingToBeTackled(ctx, req)
	if err != nil || len(tasks) == 0 {
		return api.Tackled{Tasks: []api.Task{}}, err
	}
	run := store.Run{Run: api.Run{Type: api.TaskRun, Background: true}, Lane: submit.Lane(api.TaskRun, !req.Now), Token: req.Token}
	run.Demand.V = store.Demand{Intent: route.Known("a task", api.NeedsTools), To: req.To}
	d, err := e.Submitter.NewDraft(run, store.Request{}, req.Env)
	if err != nil {
		return api.Tackled{}, err
	}
	s, err := e.newShift(ctx, d, tasks[0].Repo, req.Base)
	if err != nil {
		return api.Tackled{}, err
	}
	if err := e.readChecks(s, tasks); err != nil {
		return api.Tackled{}, err
	}
	err = e.startShift(ctx, s, func(*store.Tx) ([]api.Task, error) { return tasks, nil })
	if err != nil {
		return api.Tackled{}, err
	}
	recent, err := e.RecentTasks(ctx, 0)
	chosen := map[string]bool{}
	for _, t := range tasks {
		chosen[t.ID] = true
	}
	return api.Tackled{Tasks: slices.DeleteFunc(recent.Tasks, func(t api.Task) bool { return !chosen[t.ID] }), Notes: s.notes}, err
}

// waitingToBeTackled returns tasks of one repository, or none if tackling would change nothing.
func (e *Engine) waitingToBeTackled(ctx context.Context, req api.Tackle) ([]api.Task, error) {
	tasks, err := e.Store.OpenTasks(ctx)
	here, inRepo := git.Locate(req.Dir)
	tasks = slices.DeleteFunc(tasks, func(t api.Task) bool {
		wanted := t.Plan == req.Plan || req.Plan == "" && (!inRepo || t.Repo == here.Root)
		waits := t.State == api.TaskDraft || t.State == api.TaskBlocked || t.State == api.TaskQueued
		// A one-off has a provider and attachments of its own.
		return !wanted || !waits || req.Plan == "" && e.Store.IsOneOff(ctx, t.Plan)
	})
	if i := slices.IndexFunc(tasks, func(t api.Task) bool { return t.Repo != tasks[0].Repo }); i > 0 {
		return nil, api.Refuse("tasks wait in %s and in %s; run `eki tackle` in the repository that you mean", tasks[0].Repo, tasks[i].Repo)
	}
	// A task.md may have been edited by other means than `eki edit`.
	if err == nil && len(tasks) > 0 {
		err = intake.Intake{Store: e.Store, Home: e.Home}.Reread(ctx, tasks...)
	}
	sent, _ := e.Store.HasBatch(ctx, req.Token)
	if !sent && !req.Now && req.To == "" && !slices.ContainsFunc(tasks, func(t api.Task) bool {
		return t.State == api.TaskDraft || t.State == api.TaskQueued && t.WaitingOn == api.OnMe
	}) {
		return nil, err
	}
	return tasks, err
}

// newShift refuses work that no provider could take, and reads what the user's checkout says now.
func (e *Engine) newShift(ctx context.Context, d *submit.Draft, repo, base string) (*shift, error) {
	d.Run.Type = api.TaskRun
	if err := e.Submitter.Admit(ctx, d); err != nil {
		return nil, err
	}
	s := &shift{repo: repo, secrets: d.Secrets, Token: d.Run.Token, Lane: d.Run.Lane, Background: d.Run.Background, Demand: d.Run.Demand}
	s.Env.V, s.Attached.V = d.Request.Env, store.Request{Files: d.Request.Files, Pictures: d.Request.Pictures}
	if err := s.readRepository(); err != nil {
		return nil, err
	}
	if err := s.findOrigin(ctx, base); err != nil {
		return nil, err
	}
	s.noteEdits(ctx, e.Store.PlanPaths(ctx, repo))
	budget := d.Config.Budget
	s.note("limits: $%g a task, $%g for the batch, %g minutes an attempt", budget.Task, budget.Batch, budget.Minutes)
	for _, found := range d.Providers() {
		if found.Can().Tools && !found.Can().Dollars && d.Config.Provider[found.Name].PriceOut == 0 && cmp.Or(d.Run.Demand.V.To, found.Name) == found.Name {
			s.note("%s reports no dollars: there a task is bounded by the time limit and by your usage windows", found.Name)
		}
	}
	return s, nil
}

func (s *shift) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

func (s *shift) readRepository() error {
	if _, err := os.Stat(s.repo); errors.Is(err, fs.ErrNotExist) {
		return api.Refuse("the git checkout at %s is gone; put it back there, or give its tasks up with `eki discard`", s.repo)
	}
	if _, ok := git.Locate(s.repo); !ok {
		return api.Refuse("%s is not a git checkout, and tasks need one; `git init` and a first commit make it one", s.repo)
	}
	settings, err := config.LoadRepository(s.repo)
	if err != nil {
		return api.Refuse("%w", err)
	}
	if s.Setup, s.Check = settings.Setup, settings.Check; s.Setup != "" {
		s.note("setup, from .eki.toml: %s", s.Setup)
	}
	return nil
}

// findOrigin also pins it, because hours may pass before a worktree is cut from it.
func (s *shift) findOrigin(ctx context.Context, base string) (err error) {
	repo, revision := git.Repo{Dir: s.repo, Env: s.Env.V}, cmp.Or(base, "HEAD")
	switch s.origin, err = repo.Resolve(ctx, revision); {
	case err != nil:
		return api.Refuse("%w", err)
	case s.origin == "" && base != "":
		return api.Refuse("--base %s names no commit in %s; give a branch, a tag or a commit id", base, s.repo)
	case s.origin == "":
		return api.Refuse("%s has no commit to cut a branch from; make a first one", s.repo)
	}
	full, _ := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision) // empty unless it is a ref
	if remote, ok := strings.CutPrefix(full, "refs/remotes/"); ok {
		_, s.onto, _ = strings.Cut(remote, "/")
	} else if name, ok := strings.CutPrefix(full, "refs/heads/"); ok {
		s.onto = name
	}
	s.note("branches are cut from %s (%.10s)", cmp.Or(base, s.onto, "a detached HEAD"), s.origin)
	return repo.SetRefs(ctx, map[string]string{"refs/eki/origins/" + s.origin: s.origin})
}

// noteEdits leaves out the plans, which reach their tasks whether or not they are committed.
func (s *shift) noteEdits(ctx context.Context, plans []string) {
	status, err := git.Repo{Dir: s.repo, Env: s.Env.V}.Uncommitted(ctx)
	paths := slices.DeleteFunc(slices.Concat(status.Tracked, status.Untracked), func(name string) bool {
		return slices.Contains(plans, name) || slices.Contains(plans, path.Dir(name))
	})
	if err == nil && status.Head == s.origin && len(paths) > 0 {
		s.note("your uncommitted edits are left out: %s", some(paths))
	}
}

func some(names []string) string {
	const most = 5
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// readChecks gives each task the check that its task.md or the repository names, and says first which have none.
func (e *Engine) readChecks(s *shift, tasks []api.Task) error {
	var unchecked []string
	shared := false
	for i, t := range tasks {
		var fields plan.Fields
		data, err := os.ReadFile(e.Home.TaskFile(t.ID))
		if err == nil {
			fields, _, err = plan.ParseBrief(data)
		}
		if err != nil {
			return api.Refuse("%s: %w; `eki edit %[1]s` opens it", t.ID, err)
		}
		shared = shared || fields.Check == "" && s.Check != ""
		if tasks[i].Check = cmp.Or(fields.Check, s.Check); tasks[i].Check == "" {
			unchecked = append(unchecked, t.ID)
		}
	}
	if shared {
		s.note("check, from .eki.toml: %s", s.Check)
	}
	if len(unchecked) > 0 {
		s.notes = slices.Insert(s.notes, 0, "no check for "+some(unchecked)+
			`: nothing will test the work, and it will show as unchecked; add "check:" to a task, or check = "..." to .eki.toml`)
	}
	return nil
}

// startShift stores the batch and puts the tasks in it, once, however often the request is sent.
func (e *Engine) startShift(ctx context.Context, s *shift, choose func(*store.Tx) ([]api.Task, error)) error {
	return e.Submitter.WithSecrets(s.secrets, func(name string) (used bool, err error) {
		err = e.Store.Write(ctx, func(tx *store.Tx) error {
			if sent, err := tx.HasBatch(ctx, s.Token); sent || err != nil {
				return err
			}
			s.Secrets, used = name, true
			if err := tx.SaveBatch(ctx, &s.TaskBatch); err != nil {
				return err
			}
			tasks, err := choose(tx)
			for i := 0; i < len(tasks) && err == nil; i++ {
				tasks[i].Onto, tasks[i].Origin = s.onto, s.origin
				err = tx.Tackle(ctx, s.TaskBatch, tasks[i])
			}
			return err
		})
		return used, err
	})
}
