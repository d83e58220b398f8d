package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"eki/backend/api"
	"eki/backend/git"
)

// maxSearched bounds the files, and the commits to them, in which a squash merge is looked for.
const maxSearched = 50

// News is what has happened to a stack outside eki.
type News struct {
	Target string   `json:"target"`
	Merged []string `json:"merged"`
	Notes  []Note   `json:"notes"`
	// Clashing maps each task that no longer merges into the target to the commit to restack it on.
	Clashing map[string]string   `json:"-"`
	Theirs   map[string]api.Seen `json:"-"` // as in api.Refresh
}

type syncer struct {
	Stack
	news   News
	remote remote
	hub    *github
	pulls  map[string]pullRequest // of the tasks that are promoted and unmerged
	local  string                 // the local target's commit
}

// Sync records the tasks that have been merged, on the remote or by hand. It publishes nothing.
func (s Stack) Sync(ctx context.Context) (News, error) {
	y := &syncer{Stack: s, news: News{Target: s.Onto, Merged: []string{}, Notes: []Note{}, Clashing: map[string]string{}, Theirs: map[string]api.Seen{}}}
	y.pulls = map[string]pullRequest{}
	if err := y.connect(ctx); err != nil {
		return y.news, err
	}
	merged := map[string]bool{}
	for _, candidate := range s.Tasks {
		task := candidate.Task
		merged[task.ID] = task.State == api.TaskMerged
		if task.Head == "" || task.State.Live() || slices.Contains([]api.TaskState{api.TaskMerged, api.TaskDiscarded, api.TaskDraft, api.TaskBlocked}, task.State) {
			continue
		}
		root := true
		for _, parent := range task.After {
			root = root && merged[parent]
		}
		landed, err := y.landed(ctx, candidate, root)
		if err == nil && landed != "" {
			merged[task.ID], err = true, y.merged(ctx, task, landed)
		} else if err == nil && task.State.Finished() {
			err = errors.Join(y.findTheirs(ctx, candidate), y.findClash(ctx, candidate))
		}
		if err != nil {
			return y.news, err
		}
	}
	err := y.hear(ctx)
	return y.news, err
}

// connect goes to the network only if something has been published.
func (y *syncer) connect(ctx context.Context) (err error) {
	names := y.published()
	if y.local, err = y.git().Resolve(ctx, "refs/heads/"+y.Onto); err != nil || len(names) == 0 {
		return err
	}
	if y.remote, err = y.openRemote(ctx); err != nil {
		return err
	}
	y.news.Target = y.remote.trunk
	y.hub, _ = y.findGitHub(ctx, y.remote)
	y.hub.lookAhead(ctx, names)
	return nil
}

// hasLanded reports whether a branch has a task's work, or had an accepted task's before its lines changed again.
func (s Stack) hasLanded(ctx context.Context, tip string, task api.Task) (bool, error) {
	repo := s.git()
	held, err := repo.Holds(ctx, tip, work(task))
	if held || err != nil || task.Accepted == "" {
		return held, err
	}
	touched, err := repo.Touched(ctx, []git.Span{work(task)})
	if err != nil {
		return false, err
	}
	files := touched[task.Head]
	commits, err := repo.With("GIT_LITERAL_PATHSPECS=1").Lines(ctx,
		append([]string{"rev-list", "--first-parent", "--reverse", tip, "^" + task.Base, "--"}, files[:min(len(files), maxSearched)]...)...)
	for _, commit := range commits[:min(len(commits), maxSearched)] {
		if held, err = repo.Holds(ctx, commit, work(task)); held || err != nil {
			break
		}
	}
	return held, err
}

// asFixed is a task with its branch as it is, which may have a hand fix that eki has yet to record.
func (s Stack) asFixed(ctx context.Context, task api.Task) api.Task {
	tip, _ := s.git().Resolve(ctx, "refs/heads/"+task.Branch)
	task.Head = cmp.Or(tip, task.Head)
	return task
}

// fixHasLanded reports whether there is such a fix, and a branch has it. A branch that was only reset or emptied has no work to land.
func (s Stack) fixHasLanded(ctx context.Context, tip string, task api.Task) bool {
	fixed := s.asFixed(ctx, task)
	if fixed.Head == task.Head {
		return false
	}
	if own, _ := s.git().Run(ctx, "diff", "--name-only", "--no-ext-diff", tip+"..."+fixed.Head, "--"); own == "" {
		kept, _ := s.git().IsAncestor(ctx, task.Head, fixed.Head)
		return kept
	}
	held, _ := s.hasLanded(ctx, tip, fixed)
	return held
}

// merged records a merge, and says so if the task's branch has gone further.
func (y *syncer) merged(ctx context.Context, task api.Task, landed string) error {
	y.news.Merged = append(y.news.Merged, task.ID)
	if y.asFixed(ctx, task).Head != task.Head && !y.fixHasLanded(ctx, landed, task) {
		y.note(task, "what you committed after %s is no part of that, and stays on the branch %s", git.Short(task.Head), task.Branch)
	}
	return y.Engine.Merged(ctx, task.ID, landed)
}

func (y *syncer) note(task api.Task, format string, args ...any) {
	y.news.Notes = append(y.news.Notes, Note{task.ID, fmt.Sprintf(format, args...)})
}

// landed returns a commit of the target that has the task's work, or "". A root has no unmerged parent.
func (y *syncer) landed(ctx context.Context, candidate api.Candidate, root bool) (string, error) {
	task, trunk := candidate.Task, y.remote.heads[y.remote.trunk]
	found, err := y.pullRequest(ctx, candidate)
	if err != nil {
		return "", err
	}
	if found.State == "MERGED" && found.Base == y.remote.trunk {
		return y.landedBy(ctx, candidate, found)
	}
	for _, tip := range []string{trunk, y.local} {
		// An open pull request outranks a local merge: it is still the way to the remote's target.
		if tip == "" || tip == task.Base && tip != task.Head || !root || !task.State.Finished() || found.State == "OPEN" {
			continue
		}
		if held, err := y.hasLanded(ctx, tip, task); held || err != nil || y.fixHasLanded(ctx, tip, task) {
			return tip, err
		}
	}
	if y.describe(candidate, found); task.State == api.TaskPromoted {
		y.pulls[task.ID] = found
	}
	return "", nil
}

// landedBy looks at the remote again, since the merge may be newer than the first look.
func (y *syncer) landedBy(ctx context.Context, candidate api.Candidate, found pullRequest) (tip string, err error) {
	if y.remote, err = y.openRemote(ctx); err != nil {
		return "", err
	}
	task, tip := candidate.Task, y.remote.heads[y.remote.trunk]
	if found.Head == task.Head {
		return tip, nil
	}
	held, err := y.hasLanded(ctx, tip, task)
	if err == nil && !held && !y.fixHasLanded(ctx, tip, task) {
		y.note(task, "%s was merged at %s, but the task is at %s; whatever is missing stays on the branch %s",
			found.URL, git.Short(found.Head), git.Short(task.Head), task.Branch)
	}
	return tip, err
}

func (y *syncer) pullRequest(ctx context.Context, candidate api.Candidate) (pullRequest, error) {
	if y.hub == nil || candidate.Publication.Name == "" {
		return pullRequest{}, nil
	}
	found, err := y.hub.find(ctx, candidate.Task.PullRequest, candidate.Publication)
	if errors.Is(err, errLoggedOut) {
		y.note(candidate.Task, "%v, so only the target's content was looked at", err)
		y.hub = nil
		return found, nil
	}
	return found, err
}

func (y *syncer) describe(candidate api.Candidate, found pullRequest) {
	switch task := candidate.Task; {
	case found.State == "MERGED":
		y.note(task, "%s was merged into %s; it counts as merged once that work is in %s", found.URL, found.Base, y.remote.trunk)
		for _, parent := range y.Tasks { // what its branch has gained is this task's work, and no colleague's
			if parent.Publication.Name == found.Base {
				delete(y.news.Theirs, parent.Task.ID)
			}
		}
	case found.State == "CLOSED" && y.remote.heads[found.Base] != "":
		y.note(task, "%s was closed; reopen it, or `eki discard %s`", found.URL, task.ID)
	}
}

// findTheirs fetches what others have pushed to a task's branch.
func (y *syncer) findTheirs(ctx context.Context, candidate api.Candidate) error {
	at := candidate.Publication
	tip := y.remote.heads[at.Name]
	if at.Pushed == "" || tip == "" || tip == at.Pushed || tip == at.Pushing {
		return nil
	}
	if err := y.remote.fetch(ctx, y.git(), at.Name); err != nil {
		return err
	}
	taken, err := y.hasTakenIn(ctx, candidate, tip)
	if !taken {
		y.news.Theirs[candidate.Task.ID] = api.Seen{Base: at.Pushed, Head: tip}
	}
	return err
}

// findClash looks at the target that the task is bound for: the remote's once it is published.
func (y *syncer) findClash(ctx context.Context, candidate api.Candidate) error {
	tip := y.local
	if candidate.Publication.Name != "" {
		tip = y.remote.heads[y.remote.trunk]
	}
	if tip == "" || tip == candidate.Task.Origin {
		return nil
	}
	task := candidate.Task
	_, err := y.git().MergeTree(ctx, tip, task.Head)
	if _, conflict := errors.AsType[*git.ConflictError](err); conflict {
		y.news.Clashing[task.ID] = tip
		return nil
	}
	return err
}
