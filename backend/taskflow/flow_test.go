package taskflow

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/store"
	"eki/backend/task"
)

// graph is a store with one plan, whose tasks a test moves as the engine and its workers would.
type graph struct {
	*Flow
	t *testing.T
}

// tackled takes tasks as "id:parent,parent".
func tackled(t *testing.T, tasks ...string) graph {
	t.Helper()
	home := config.Home(t.TempDir())
	db, err := store.Prepare(t.Context(), home, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	g := graph{New(home, db), t}
	g.write(func(ctx context.Context, tx *Tx) (err error) {
		for i := 0; i < len(tasks) && err == nil; i++ {
			id, parents, _ := strings.Cut(tasks[i], ":")
			err = tx.AddAlone(ctx, store.Plan{ID: id, Path: id}, id, task.Described{After: strings.Fields(strings.ReplaceAll(parents, ",", " "))})
		}
		return err
	})
	g.tackle("first")
	return g
}

func (g graph) write(change func(context.Context, *Tx) error) {
	g.t.Helper()
	if err := g.Write(g.t.Context(), func(tx *Tx) error { return change(g.t.Context(), tx) }); err != nil {
		g.t.Fatal(err)
	}
}

const secret = "GOPROXY=https://me:planted@proxy.invalid"

func (g graph) tackle(token string) {
	g.write(func(ctx context.Context, tx *Tx) error {
		batch := store.TaskBatch{Token: token, Lane: store.BackgroundLane}
		err := tx.SetEnv(ctx, &batch, nil, []string{secret})
		for _, t := range g.all() {
			if err == nil {
				err = tx.Apply(ctx, t.ID, task.Tackled{Batch: batch.ID})
			}
		}
		return err
	})
}

func (g graph) apply(id string, event task.Event) {
	g.t.Helper()
	g.write(func(ctx context.Context, tx *Tx) error { return tx.Apply(ctx, id, event) })
}

func (g graph) all() []api.Task {
	tasks, err := g.Store.Tasks(g.t.Context())
	if err != nil {
		g.t.Fatal(err)
	}
	return task.Views(tasks...)
}

func (g graph) get(id string) api.Task {
	g.t.Helper()
	task, err := g.View(g.t.Context(), id)
	if err != nil {
		g.t.Fatal(err)
	}
	return task
}

func (g graph) run(id string, change func(*store.Run)) {
	g.t.Helper()
	if _, err := g.Store.Update(g.t.Context(), g.get(id).Run, func(run *store.Run) error { change(run); return nil }); err != nil {
		g.t.Fatal(err)
	}
}

// work runs a task's queued run to its end, at the cost of a dollar. An empty failure is a success.
func (g graph) work(id, failure string) {
	g.t.Helper()
	state, outcome := api.Done, task.Outcome{}
	if failure != "" {
		state, outcome = api.Failed, task.Outcome{Retry: true, Reason: task.Reason{Kind: task.Failed, Text: failure}}
	}
	g.run(id, (*store.Run).Claim)
	thread := g.get(id).Run
	g.apply(id, task.Found{Run: thread, Fact: task.Began{Base: "base"}})
	g.write(func(ctx context.Context, tx *Tx) error {
		job, _ := tx.Job(ctx, thread)
		job.Outcome.V = outcome
		return tx.SaveJob(ctx, job)
	})
	g.run(id, func(run *store.Run) { run.USD++; run.End(state, failure) })
}

func (g graph) expect(want string) {
	g.t.Helper()
	var got []string
	for _, task := range g.all() {
		got = append(got, fmt.Sprintf("%s/%s", task.State, task.WaitingOn))
	}
	if strings.Join(got, " ") != want {
		g.t.Fatalf("tasks are %v, want %s", got, want)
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
	g.work("a", "it hung")
	g.expect("queued/ai blocked/ai blocked/ai")
	g.work("a", "it hung")
	g.expect("failed/me blocked/me blocked/me")
	if a, b := g.get("a"), g.get("b"); a.USD != 2 || !strings.HasPrefix(a.Reason, "it hung; `eki retry a`") || !strings.Contains(b.Reason, "eki show a") {
		t.Errorf("a cost %v and says %q; b says %q", a.USD, a.Reason, b.Reason)
	}
	job, _ := g.Store.Job(t.Context(), g.get("a").Run)
	if spent, err := g.Store.Spending(t.Context(), job); spent != (store.Spending{Job: 1, Task: 2, Batch: 2}) {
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
			g.work("a", "it hung")
			g.work("b", "it hung")
			g.expect("queued/ai queued/ai queued/ai queued/ai queued/ai")
			g.work("c", "it hung")
			g.expect("queued/ai queued/ai queued/ai queued/ai queued/me")
			release(g)
			g.expect("queued/ai ready/me queued/ai queued/ai queued/ai")
		})
	}
}

func TestDiscardingStopsTheRunAndOutdatesWhatIsBuiltOnIt(t *testing.T) {
	g := tackled(t, "a", "b:a", "c:b")
	g.work("a", "")
	g.work("b", "")
	g.apply("c", task.Discard{})
	g.apply("a", task.Discard{})
	if run, err := g.Store.Run(t.Context(), g.get("c").Run); run.State != api.Cancelled || g.get("b").Stale != "a was discarded" {
		t.Fatalf("the run is %s (%v), and b is %+v", run.State, err, g.get("b"))
	}
	g.apply("c", task.Restore{})
	g.expect("discarded/nobody ready/me blocked/me")
}

func TestSecretsReachEveryRunAndLieOnDiskOnlyMeanwhile(t *testing.T) {
	g := tackled(t, "a")
	rework := func(want string) {
		t.Helper()
		g.apply("a", task.Rework("Again."))
		run, _ := g.Store.Run(t.Context(), g.get("a").Run)
		if got, _ := os.ReadFile(g.Home.SecretsFile(run.Secrets)); string(got) != want {
			t.Errorf("run %s has the secrets %q, want %q", run.ID, got, want)
		}
		g.work("a", "")
		if files, _ := os.ReadDir(g.Home.SecretsFile("")); len(files) > 0 {
			t.Errorf("%v is left", files)
		}
	}
	g.work("a", "")
	rework(secret)

	g.Flow = New(g.Home, g.Store) // the engine has restarted
	batch, _ := g.Store.Batch(t.Context(), 1)
	if missing, err := g.Offer(batch, []string{"HTTPS_PROXY=https://other:x@y"}); fmt.Sprint(missing, err) != "[GOPROXY] <nil>" {
		t.Errorf("missing are %v (%v)", missing, err)
	}
	rework("")
	if _, err := g.Offer(batch, []string{secret, "HTTPS_PROXY=https://other:x@y"}); err != nil {
		t.Fatal(err)
	}
	rework(secret)

	g.apply("a", task.Discard{})
	if _, kept := g.secrets.Load(batch.ID); kept {
		t.Error("the secrets of a batch that is over are remembered")
	}
}

func TestCancellingAfterAHandOffLeavesNoHalfDoneWorkReady(t *testing.T) {
	g := tackled(t, "a")
	g.work("a", "")
	g.apply("a", task.Retry{})
	g.run("a", (*store.Run).Claim)
	g.apply("a", task.Found{Run: g.get("a").Run, Fact: task.Began{Base: "base"}})
	g.run("a", (*store.Run).Requeue)
	g.write(func(ctx context.Context, tx *Tx) error {
		_, err := tx.Update(ctx, g.get("a").Run, func(run *store.Run) error {
			next := run.Successor()
			err := tx.Enqueue(ctx, &next, store.Request{})
			run.Next = next.ID
			run.End(api.HandedOff, "")
			return err
		})
		return err
	})
	g.run("a", func(run *store.Run) { run.End(api.Cancelled, "") })
	g.expect("failed/me")
}
