package store

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/config"
)

// graph is a store with one plan, whose tasks a test moves as the engine and its workers would.
type graph struct {
	*Store
	t *testing.T
}

// tackled takes tasks as "id:parent,parent".
func tackled(t *testing.T, tasks ...string) graph {
	t.Helper()
	s, err := Prepare(t.Context(), config.Home(t.TempDir()), func([]string) {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	g := graph{s, t}
	s.db.MustExec(`INSERT INTO plans (id, repo, path) VALUES ('p', '/repo', 'plan.md')`)
	for i, spec := range tasks {
		id, parents, _ := strings.Cut(spec, ":")
		s.db.MustExec(`INSERT INTO tasks (id, plan, position, title) VALUES (?, 'p', ?, 'A task')`, id, i)
		for parent := range strings.FieldsFuncSeq(parents, func(r rune) bool { return r == ',' }) {
			s.db.MustExec(`INSERT INTO edges (task, parent) VALUES (?, ?)`, id, parent)
		}
	}
	g.tackle("first")
	return g
}

func (g graph) write(change func(context.Context, *Tx) error) {
	g.t.Helper()
	if err := g.Write(g.t.Context(), func(tx *Tx) error { return change(g.t.Context(), tx) }); err != nil {
		g.t.Fatal(err)
	}
}

func (g graph) tackle(token string) {
	g.write(func(ctx context.Context, tx *Tx) error {
		batch := TaskBatch{Token: token, Lane: BackgroundLane}
		err := tx.SaveBatch(ctx, &batch)
		tasks, _ := tx.Tasks(ctx)
		for _, task := range tasks {
			if err == nil && !task.State.Finished() {
				err = tx.Tackle(ctx, batch, task)
			}
		}
		return err
	})
}

func (g graph) get(id string) api.Task {
	g.t.Helper()
	task, err := g.Task(g.t.Context(), id)
	if err != nil {
		g.t.Fatal(err)
	}
	return task
}

func (g graph) run(id string, change func(*Run)) {
	g.t.Helper()
	if _, err := g.Update(g.t.Context(), g.get(id).Run, func(run *Run) error { change(run); return nil }); err != nil {
		g.t.Fatal(err)
	}
}

// work runs a task's queued run to its end, at the cost of a dollar. An empty failure is a success.
func (g graph) work(id, failure string) {
	g.t.Helper()
	state, outcome := api.Done, Outcome{State: api.TaskReady}
	if failure != "" {
		state, outcome = api.Failed, Outcome{Retry: true, Failure: failure}
	}
	g.run(id, (*Run).Claim)
	thread := g.get(id).Run
	g.write(func(ctx context.Context, tx *Tx) error {
		job, _ := tx.Job(ctx, thread)
		job.Outcome.V = outcome
		return tx.SaveJob(ctx, job)
	})
	g.run(id, func(run *Run) { run.USD++; run.End(state, failure) })
}

func (g graph) expect(want string) {
	g.t.Helper()
	tasks, err := g.Tasks(g.t.Context())
	var got []string
	for _, task := range tasks {
		got = append(got, fmt.Sprintf("%s/%s", task.State, task.WaitingOn))
	}
	if strings.Join(got, " ") != want {
		g.t.Fatalf("tasks are %v (%v), want %s", got, err, want)
	}
}

func TestATaskStartsWhenAllItsParentsAreReady(t *testing.T) {
	g := tackled(t, "a", "b:a", "c:a", "d:b,c")
	g.expect("queued/ai blocked/ai blocked/ai blocked/ai")
	g.work("a", "")
	g.work("b", "")
	g.expect("ready/me ready/me queued/ai blocked/ai")
	g.work("c", "")
	g.expect("ready/me ready/me ready/me queued/ai")
}

func TestAFailureIsRetriedOnce(t *testing.T) {
	g := tackled(t, "a", "b:a", "c:b")
	g.work("a", "boom")
	g.expect("queued/ai blocked/ai blocked/ai")
	g.work("a", "boom")
	g.expect("failed/me blocked/me blocked/me")
	if a, b := g.get("a"), g.get("b"); a.USD != 2 || !strings.HasPrefix(a.Reason, "boom; `eki retry a`") || !strings.Contains(b.Reason, "eki show a") {
		t.Errorf("a cost %v and says %q; b says %q", a.USD, a.Reason, b.Reason)
	}
	job, _ := g.Job(t.Context(), g.get("a").Run)
	if spent, err := g.Spending(t.Context(), job); spent != (Spending{Job: 1, Task: 2, Batch: 2}) {
		t.Errorf("spending is %+v (%v)", spent, err)
	}
}

func TestTheSameFailureHoldsTheBatch(t *testing.T) {
	releases := map[string]func(graph){
		"tackled again":    func(g graph) { g.tackle("second"); g.work("a", "") },
		"a retry succeeds": func(g graph) { g.work("a", "") },
	}
	for name, release := range releases {
		t.Run(name, func(t *testing.T) {
			g := tackled(t, "odd", "a", "b", "c", "d")
			g.work("odd", "another cause")
			g.work("a", "boom")
			g.work("b", "boom")
			g.expect("queued/ai queued/ai queued/ai queued/ai queued/ai")
			g.work("c", "boom")
			g.expect("queued/ai queued/ai queued/ai queued/ai queued/me")
			release(g)
			g.expect("queued/ai ready/me queued/ai queued/ai queued/ai")
		})
	}
}

func TestDiscardingAQueuedTaskCancelsItsRun(t *testing.T) {
	g := tackled(t, "a")
	task, err := g.ChangeTask(t.Context(), "a", func(task *api.Task) error { task.State = api.TaskDiscarded; return nil })
	if run, _ := g.Run(t.Context(), task.Run); err != nil || run.State != api.Cancelled {
		t.Fatalf("the run is %s (%v)", run.State, err)
	}
	g.expect("discarded/nobody")
}

func TestAnUnfinishedTaskCannotBeAccepted(t *testing.T) {
	g := tackled(t, "a", "b:a")
	if _, err := g.ChangeTask(t.Context(), "b", func(task *api.Task) error { task.State = api.TaskAccepted; return nil }); err == nil {
		t.Error("a blocked task was accepted")
	}
}

func TestOneOffsGetNamesOfTheirOwn(t *testing.T) {
	g := tackled(t)
	var ids []string
	for _, token := range []string{"x", "y", "x", "z"} {
		g.write(func(ctx context.Context, tx *Tx) error {
			id, err := tx.AddOneOff(ctx, "/repo", token, "fix", "Fix it")
			ids = append(ids, id)
			return err
		})
	}
	if got := strings.Join(ids, " "); got != "fix-01 fix-2-01 fix-01 fix-3-01" {
		t.Error(got)
	}
}
