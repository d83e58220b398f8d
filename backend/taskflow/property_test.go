package taskflow

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"eki/backend/api"
	"eki/backend/scheduler"
	"eki/backend/store"
)

// Whatever happens to a graph's runs, each task agrees with its run, and none starts early or is forgotten.
func TestTasksAndRunsNeverDisagree(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(rt *rapid.T) {
		specs := make([]string, rapid.IntRange(1, 5).Draw(rt, "tasks"))
		for i := range specs {
			var parents []string
			for parent := range i {
				if rapid.Bool().Draw(rt, "edge") {
					parents = append(parents, fmt.Sprint(parent))
				}
			}
			specs[i] = fmt.Sprintf("%d:%s", i, strings.Join(parents, ","))
		}
		g := tackled(t, specs...)
		defer g.Store.Close()
		for step := range 12 {
			task := g.get(fmt.Sprint(rapid.IntRange(0, len(specs)-1).Draw(rt, "task")))
			g.play(task, rapid.SampledFrom([]string{"succeed", "succeed", "fail", "crash", "cancel", "hand off", "tackle"}).Draw(rt, "event"), step)
			if problem := g.inconsistency(); problem != "" {
				rt.Fatal(problem)
			}
		}
	})
}

func (g graph) play(task api.Task, event string, step int) {
	switch {
	case event == "tackle":
		g.tackle(fmt.Sprint(step))
	case task.State != api.TaskQueued:
	case event == "succeed":
		g.work(task.ID, "")
	case event == "fail":
		g.work(task.ID, "it hung")
	case event == "crash":
		g.run(task.ID, (*store.Run).Claim)
		g.run(task.ID, func(run *store.Run) {
			if run.Attempt < 3 {
				run.Requeue()
			} else {
				run.End(api.Failed, "interrupted 3 times in a row")
			}
		})
	case event == "cancel":
		g.run(task.ID, func(run *store.Run) { run.End(api.Cancelled, "") })
	default:
		g.write(func(ctx context.Context, tx *Tx) error {
			_, err := tx.Update(ctx, task.Run, func(run *store.Run) error { return scheduler.HandOff(ctx, tx.Tx, run, api.Route{Provider: "other"}) })
			return err
		})
	}
}

func (g graph) inconsistency() string {
	finished, queued := map[string]bool{}, 0
	for _, task := range g.all() {
		free := true
		for _, parent := range task.After {
			free = free && finished[parent]
		}
		finished[task.ID] = task.State.Finished()
		run, _ := g.Store.Run(g.t.Context(), task.Run)
		if (task.State == api.TaskQueued) != (run.State == api.Queued) || free && task.State == api.TaskBlocked || !free && task.Run != 0 {
			return fmt.Sprintf("task %s is %s and its run %q; its parents have finished: %v", task.ID, task.State, run.State, free)
		}
		if stuck := task.WaitingOn == api.OnMe && !task.State.Finished() && task.State != api.TaskDraft; stuck && !strings.Contains(task.Reason, "`eki ") {
			return fmt.Sprintf("task %s is %s, and names no way out: %q", task.ID, task.State, task.Reason)
		}
		if run.State == api.Queued {
			queued++
		}
	}
	if all, _ := g.Store.CountQueued(g.t.Context()); all != queued {
		return fmt.Sprintf("%d runs are queued for %d tasks", all, queued)
	}
	return ""
}
