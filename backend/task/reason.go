package task

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"eki/backend/api"
)

// Kind is why a task has stopped, or is stale. The values are stored.
type Kind string

// Why a task has stopped.
const (
	Asked           Kind = "asked"
	Failed          Kind = "failed"  // as its worker found. Text is the cause, and Ref keeps the work
	Stopped         Kind = "stopped" // by something other than its worker. Text is the cause
	CheckFailed     Kind = "check_failed"
	FailsAsBase     Kind = "fails_as_base" // Text is the cause
	MarkersLeft     Kind = "markers_left"  // Text is the worktree
	Conflicts       Kind = "conflicts"     // Text is what it should be built on
	ParentsDiverged Kind = "parents_diverged"
	ParentsConflict Kind = "parents_conflict" // before it started. Text is git's account
	Discarded       Kind = "discarded"
	LeftPlan        Kind = "left_plan"
	CutShort        Kind = "cut_short"
	WaitsForParent  Kind = "waits_for_parent"
	Worded          Kind = "worded" // Text is a whole sentence, as format 4 of the database had it
)

// Why a promoted task waits on the user. Text names the failing jobs.
const (
	CIFailed         Kind = "ci_failed"
	ChangesRequested Kind = "changes_requested"
	CIAndChanges     Kind = "ci_and_changes"
)

// Why a task is stale. Where a kind concerns another task, that is in Task.
const (
	NotRechecked Kind = "not_rechecked" // from when its head moves until its check is queued
	Stuck        Kind = "stuck"         // Text is what keeps it from being restacked
	BaseMoved    Kind = "base_moved"
	NewParent    Kind = "new_parent"

	AncestorFixed     Kind = "ancestor_fixed"
	AncestorRebased   Kind = "ancestor_rebased"
	AncestorRestacked Kind = "ancestor_restacked"
	AncestorPushedTo  Kind = "ancestor_pushed_to"
	AncestorSentBack  Kind = "ancestor_sent_back"
	AncestorRedone    Kind = "ancestor_redone"
	AncestorRepaired  Kind = "ancestor_repaired"
	AncestorDiscarded Kind = "ancestor_discarded"
	AncestorReordered Kind = "ancestor_reordered" // Text is its new parent

	ParentDiscarded Kind = "parent_discarded"
	ParentAtWork    Kind = "parent_at_work"
	ParentNotReady  Kind = "parent_not_ready" // Text is its state
	ParentStale     Kind = "parent_stale"
)

// Reason is why a task is as it is. The zero value is no reason.
type Reason struct {
	Kind Kind   `json:"kind"`
	Task string `json:"task,omitempty"`
	Text string `json:"text,omitempty"`
	Ref  string `json:"ref,omitempty"`
}

const waysToResolve = "`eki resolve {id}` to fix it by hand, or `eki resolve {id} --agent`"

var wordings = map[Kind]string{
	Asked:       "{text} (reply with `eki answer {id} TEXT`)",
	Failed:      "{text}; `eki retry {id}` tries again",
	Stopped:     "{text}; `eki retry {id}` starts it again",
	CheckFailed: "its check failed; see `eki review {id}`",
	FailsAsBase: "{text}. It fails just as its base does, so no agent was asked to try again; " +
		"`eki check {id}` runs the check again, and `eki retry {id}` the task",
	MarkersLeft:     "conflict markers are left in {files}; remove them in {text}, or `eki rework {id} TEXT`",
	Conflicts:       "it conflicts with {text} in {files}; " + waysToResolve,
	ParentsDiverged: "its parents conflict with each other in {files}; " + waysToResolve,
	ParentsConflict: "its parents {task} have a {text}; `eki resolve {id}` fixes that by hand, and with --agent the agent does",
	Discarded:       "`eki restore {id}` brings it back",
	LeftPlan:        "its plan no longer asks for it; `eki restore {id}` brings it back",
	CutShort:        "it was discarded while it ran; `eki retry {id}` starts it again",
	WaitsForParent:  "it has to wait for {task}",
	Worded:          "{text}",

	CIFailed:         "CI failed on {pull} ({text}); `eki rework {id} --ci` sends the logs to the agent",
	ChangesRequested: "changes were requested on {pull}; `eki rework {id} --comments` sends them to the agent",
	CIAndChanges:     "changes were requested on {pull}, and CI failed ({text}); `eki rework {id} --comments --ci` sends both to the agent",

	NotRechecked: "it has changed since its check",
	Stuck:        "{text}",
	BaseMoved:    "what it is built on has moved",
	NewParent:    "it now comes after {task}",

	AncestorFixed:     "{task} was fixed by hand",
	AncestorRebased:   "{task} was rebased",
	AncestorRestacked: "{task} was restacked",
	AncestorPushedTo:  "{task} took in somebody else's commits",
	AncestorSentBack:  "{task} was sent back",
	AncestorRedone:    "{task} was done again",
	AncestorRepaired:  "{task} was changed by its check",
	AncestorDiscarded: "{task} was discarded",
	AncestorReordered: "{task} now comes after {text}",

	ParentDiscarded: "{task} was discarded; `eki restore {task}`, or drop it from after: with `eki edit {id}`",
	ParentAtWork:    "{task} is being worked on",
	ParentNotReady:  "{task} is not ready ({text}); see `eki review {task}`",
	ParentStale:     "{task} is stale; see `eki review {task}`",
}

// Sentence words one of the task's reasons, with the way out.
func (t Task) Sentence(r Reason) string {
	wording := wordings[r.Kind]
	switch {
	case wording == "":
		return ""
	case r.Kind == Failed && r.Ref != "":
		wording += ", `eki rework {id} TEXT` goes on from its work, which is kept in {ref}"
	case r.Kind == Stopped && t.Base != "":
		wording += ", `eki rework {id} TEXT` goes on from its work"
	}
	return strings.NewReplacer("{id}", t.ID, "{task}", r.Task, "{text}", r.Text, "{ref}", r.Ref, "{pull}", t.PullRequest,
		"{files}", Some(t.Conflicts)).Replace(wording)
}

// Some names the first few files.
func Some(files []string) string {
	const most = 3
	var names []string
	for _, file := range files[:min(len(files), most)] {
		names = append(names, path.Base(file))
	}
	if len(files) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(files)-most)
	}
	return strings.Join(names, ", ")
}

// Views gives tasks as users see them. A blocked task's parents must be among them: it waits on the user if any parent does.
func Views(tasks ...Task) []api.Task {
	views, index := make([]api.Task, len(tasks)), make(map[string]int, len(tasks))
	for i, t := range tasks {
		views[i], index[t.ID] = t.view(), i
	}
	behind := map[string]string{} // of a blocked task: the one further up that needs the user
	var explain func(*api.Task)
	explain = func(t *api.Task) {
		if t.State != api.TaskBlocked || t.Reason != "" {
			return
		}
		t.Reason = "waits for "
		var parents []string
		for _, id := range t.After {
			i, known := index[id]
			if !known || tasks[i].CanBeBuiltOn() {
				continue
			}
			if explain(&views[i]); views[i].WaitingOn != api.OnAI {
				t.WaitingOn, behind[t.ID] = api.OnMe, cmp.Or(behind[id], id)
				t.ParentNeedsMe = t.ParentNeedsMe || behind[id] == ""
			}
			parents = append(parents, describeParent(views[i], t.ID, behind[id]))
		}
		t.Reason += strings.Join(parents, ", ")
	}
	for i := range views {
		explain(&views[i])
	}
	return views
}

func (t Task) view() api.Task {
	view := t.Task
	view.WaitingOn, view.Reason, view.Stale = api.OnMe, t.Sentence(t.Reason), t.Sentence(t.Stale)
	switch t.State {
	case api.TaskQueued, api.TaskRunning, api.TaskBlocked:
		if view.Reason = t.Wait.Sentence(t.Run); !t.Held {
			view.WaitingOn = api.OnAI
		}
	case api.TaskPromoted:
		if t.Reason.Kind == "" {
			view.WaitingOn = api.OnNobody
		}
	case api.TaskMerged, api.TaskDiscarded:
		view.WaitingOn = api.OnNobody
	}
	return view
}

func describeParent(parent api.Task, child, behind string) string {
	switch {
	case behind != "":
		return fmt.Sprintf("%[1]s (behind %[2]s: `eki show %[2]s`)", parent.ID, behind)
	case parent.State == api.TaskDiscarded:
		return fmt.Sprintf("%[1]s (discarded: `eki restore %[1]s`, or drop it from after: with `eki edit %[2]s`)", parent.ID, child)
	case parent.State.Finished():
		return fmt.Sprintf("%[1]s (stale: `eki review %[1]s`)", parent.ID)
	case parent.WaitingOn == api.OnMe:
		return fmt.Sprintf("%[1]s (%[2]s: `eki show %[1]s`)", parent.ID, parent.State)
	}
	return parent.ID
}
