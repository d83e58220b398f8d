package intake

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
	"eki/backend/plan"
	"eki/backend/store"
	"eki/backend/task"
)

// item is one task of a revision.
type item struct {
	api.PlannedTask
	was      task.Task // zero if it is new
	before   store.Planned
	planned  store.Planned
	onDisk   string // empty if there is no task.md
	write    bool
	merged   string // task.md with both the user's edits and the plan's
	revived  bool
	reworded bool // what it asks for has changed
}

// revision is the difference between a plan and what is stored of it.
type revision struct {
	home    config.Home
	request api.PlanImport
	plan    store.Plan
	parsed  plan.Plan
	items   []*item
	dropped []api.PlannedTask
	notes   []string
}

func hasWork(t task.Task) bool {
	return t.State != api.TaskDraft && t.State != api.TaskBlocked && t.State != api.TaskDiscarded && (t.Attempts > 0 || t.State != api.TaskQueued)
}

func byID(tasks []task.Task) map[string]task.Task {
	found := make(map[string]task.Task, len(tasks))
	for _, t := range tasks {
		found[t.ID] = t
	}
	return found
}

// compare works out what the import would do. It changes nothing.
func (r *revision) compare(ctx context.Context, db store.Reader) error {
	stored, err := db.Planned(ctx, r.plan.ID)
	if err != nil {
		return err
	}
	ids := make([]string, len(stored))
	for i, p := range stored {
		ids[i] = p.ID
	}
	all, err := db.OpenTasks(ctx, ids...)
	if err != nil {
		return err
	}
	tasks, before := byID(all), map[string]store.Planned{}
	var known []plan.Known
	for _, p := range stored {
		// The title is the plan's own, as the user may have changed the one in task.md.
		title, _, _ := strings.Cut(strings.TrimPrefix(p.Text, "# "), "\n")
		known, before[p.ID] = append(known, plan.Known{ID: p.ID, Key: p.Key, Title: title, HasWork: tasks[p.ID].State.Finished()}), p
	}
	matched, err := r.parsed.Match(r.plan.ID, known)
	if err != nil {
		return refusal(err)
	}
	r.plan.Context = matched.Context + r.plan.Context
	for position, entry := range matched.Entries {
		it, err := r.judge(ctx, entry, position, tasks[entry.ID], before[entry.ID])
		if err != nil {
			return err
		}
		r.items = append(r.items, it)
	}
	r.drop(matched.Gone, tasks)
	for _, id := range r.request.Keep {
		if _, known := before[id]; !known {
			return api.Refuse("--keep %s: this plan has no such task; `eki tasks` lists them", id)
		}
	}
	return r.spread(ctx, db, tasks)
}

func (r *revision) judge(ctx context.Context, entry plan.Entry, position int, was task.Task, before store.Planned) (*item, error) {
	it := &item{was: was, before: before, planned: store.Planned{ID: entry.ID, Plan: r.plan.ID, Position: position, Key: entry.Key, Text: entry.Text}}
	it.PlannedTask = api.PlannedTask{
		ID: entry.ID, Title: entry.Title, After: entry.Parents, Assumed: entry.Assumed && len(entry.Parents) > 0, Key: entry.Key, Line: entry.At.Line,
		Check: entry.Check, MustNot: entry.MustNot, File: r.home.TaskFile(entry.ID), State: was.State, Change: api.UnchangedTask,
	}
	var err error
	if it.onDisk, err = readTaskFile(it.File); err != nil {
		return nil, err
	}
	switch {
	case was.ID == "":
		it.State, it.Change, it.write = task.New(it.ID).State, api.NewTask, true
		return it, nil
	case entry.Text == "":
		it.planned.Text, it.After, it.Assumed, it.Check, it.Why = before.Text, was.After, false, was.Check, "ticked off in the plan"
		it.HasWork = true
		return it, nil
	}
	it.HasWork, it.revived = hasWork(was), was.State == api.TaskDiscarded && was.Reason.Kind == task.LeftPlan
	it.Edited = it.onDisk != "" && it.onDisk != before.Text && it.onDisk != entry.Text
	if it.revived {
		it.Change, it.Why = api.UpdatedTask, "back in the plan"
	}
	side, planChanged := r.request.Sides[it.ID], !plan.SameText(before.Text, entry.Text)
	if !it.Edited || planChanged && (side == api.PlanSide || plan.SameText(it.onDisk, before.Text)) {
		it.write = it.onDisk != entry.Text
		r.follow(it, planChanged)
		return it, nil
	}
	text := it.onDisk
	if planChanged && side != api.MySide && !plan.SameText(it.onDisk, entry.Text) {
		mine := strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(it.onDisk, "\uFEFF"), "\r\n", "\n"), "\n") + "\n"
		merged, clean, err := git.MergeText(ctx, before.Text, mine, entry.Text)
		if !clean {
			it.Change, it.Why = api.ContestedTask, "both the plan and your task.md have changed"
			it.MyDiff, it.PlanDiff = changes(before.Text, it.onDisk), changes(before.Text, entry.Text)
			return it, err
		}
		text, it.merged = merged, merged
	}
	fields, err := parseTaskFile(it.File, text)
	it.Title, it.After, it.Check, it.MustNot, it.Assumed = fields.Title, append([]string{}, fields.After...), fields.Check, fields.MustNot, false
	if it.merged != "" {
		r.follow(it, true)
		r.notes = append(r.notes, "the plan's change to "+it.ID+" is merged with your edits to its task.md")
	}
	return it, err
}

// follow decides what the plan's new text means for a task's work.
func (r *revision) follow(it *item, planChanged bool) {
	if !planChanged {
		return
	}
	it.Change, it.reworded = api.UpdatedTask, !plan.SameWork(it.before.Text, it.planned.Text)
	switch {
	case !it.HasWork:
	case !it.reworded:
		it.Why = "only the plan's other text changed, so its work stands"
	case it.State == api.TaskMerged:
		it.Why = "merged already; the change needs a task of its own"
	case slices.Contains(r.request.Keep, it.ID):
		it.Why = "its work is kept, as you asked"
	case !slices.Equal(it.was.After, it.After):
		it.Change, it.Why = api.StaleTask, "what it comes after has changed"
	default:
		it.Change, it.Why = api.StaleTask, "its text or the decisions have changed"
	}
}

// changes is a unified diff without its header.
func changes(from, to string) string {
	unified := string(diff.Diff("a", []byte(from), "b", []byte(strings.ReplaceAll(to, "\r\n", "\n"))))
	return unified[max(0, strings.Index(unified, "@@")):]
}

func (r *revision) drop(gone []string, tasks map[string]task.Task) {
	for _, id := range gone {
		t := tasks[id]
		published := t.State == api.TaskMerged || t.State == api.TaskPromoted
		if t.State != api.TaskDiscarded && !published && !slices.Contains(r.request.Keep, id) {
			r.dropped = append(r.dropped, api.PlannedTask{
				ID: id, Title: t.Title, After: t.After, File: r.home.TaskFile(id), State: t.State, HasWork: hasWork(t),
				Change: api.DroppedTask, Why: "its plan no longer asks for it",
			})
		}
	}
}

// spread checks the graph as it would be, and makes stale whatever was built on work that goes.
func (r *revision) spread(ctx context.Context, db store.Reader, tasks map[string]task.Task) error {
	items := map[string]*item{}
	for _, it := range r.items {
		items[it.ID], tasks[it.ID] = it, task.Task{ID: it.ID, Repo: r.plan.Repo, After: it.After}
	}
	order, err := sortTasks(ctx, db, r.home, tasks)
	if err != nil {
		return err
	}
	goes := map[string]bool{}
	for _, t := range r.dropped {
		goes[t.ID] = t.HasWork
	}
	for _, id := range order {
		it := items[id]
		if it == nil || it.State == api.TaskMerged || slices.Contains(r.request.Keep, id) {
			continue
		}
		at := slices.IndexFunc(it.After, func(parent string) bool { return goes[parent] })
		goes[id] = it.Change == api.StaleTask || at >= 0
		if it.reworded = it.reworded || at >= 0; at >= 0 && it.HasWork && it.Change != api.StaleTask && it.Change != api.ContestedTask {
			it.Change, it.Why = api.StaleTask, "built on "+it.After[at]
		}
	}
	return nil
}

func (r *revision) outcome() api.ImportedPlan {
	imported := api.ImportedPlan{
		Plan: r.plan.ID, Repo: r.plan.Repo, Format: string(r.parsed.Format), Level: string(r.parsed.Level),
		Tasks: make([]api.PlannedTask, len(r.items)), Dropped: r.dropped, Notes: r.notes, Doubts: r.parsed.Doubts,
	}
	var lost []string
	for i, it := range r.items {
		if imported.Tasks[i] = it.PlannedTask; it.Change == api.StaleTask {
			lost = append(lost, it.ID, it.planned.Text)
		}
	}
	for _, t := range r.dropped {
		if t.HasWork {
			lost = append(lost, t.ID)
		}
	}
	if len(lost) > 0 {
		imported.Consent = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lost, "\x00"))))
	}
	for _, skip := range r.parsed.Skipped {
		imported.Skipped = append(imported.Skipped, api.SkippedWork{Where: skip.At.String(), What: skip.What, Why: skip.Why})
	}
	return imported
}
