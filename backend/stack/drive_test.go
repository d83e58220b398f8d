package stack

import (
	"os"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/store"
	"eki/backend/task"
	"eki/backend/taskflow"
	"eki/test/finished"
	"eki/test/gitrepo"
)

const secret = "GOPROXY=https://me:planted@proxy.invalid"

// chain is the ready tasks a, b and c, each on the one before. The user has just fixed a by hand.
type chain struct {
	*Stacks
	*testing.T
	repo *gitrepo.Repo
}

func newChain(t *testing.T) *chain {
	t.Parallel()
	home := config.Home(t.TempDir())
	db, err := store.Prepare(t.Context(), home, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	c := &chain{&Stacks{Flow: taskflow.New(home, db)}, t, gitrepo.New(t)}
	for _, pair := range [][2]string{{"a", ""}, {"b", "a"}, {"c", "b"}} {
		finished.Add(t, c.Flow, c.repo, finished.Task{Name: pair[0], After: pair[1], Check: "true", Secrets: []string{secret}})
	}
	c.repo.In(home.Worktree("a-01")).Commit("a", "fixed\n")
	return c
}

func (c *chain) refresh() (api.Progress, error) {
	return c.Refresh(c.Context(), api.Refresh{Tasks: []string{"c-01"}, Edits: true, Env: []string{secret}, Token: "token"})
}

// endCheck ends the check that a task must be waiting for, and lets the engine go on.
func (c *chain) endCheck(id string, state api.State) {
	c.Helper()
	t, _ := c.Store.Task(c.Context(), id)
	run, _ := c.Store.Run(c.Context(), t.Run)
	if secrets, _ := os.ReadFile(c.Home.SecretsFile(run.Secrets)); !t.Checking() || string(secrets) != secret {
		c.Fatalf("%s is %s, and its run has the secrets %q", id, t.State, secrets)
	}
	finished.EndRun(c.T, c.Flow, id, state, task.Checked{Commit: t.Head, Passed: true})
	if err := c.Drive(c.Context()); err != nil {
		c.Fatal(err)
	}
}

// expectRest checks that nothing is under way or left over, and which tasks are stale.
func (c *chain) expectRest(want string) {
	c.Helper()
	tasks, _ := c.Store.Tasks(c.Context())
	var got []string
	for _, t := range task.Views(tasks...) {
		got = append(got, strings.TrimSpace(string(t.State)+" "+t.Stale))
	}
	busy, _ := c.Store.Busy(c.Context())
	if secrets, _ := os.ReadDir(c.Home.SecretsFile("")); strings.Join(got, ", ") != want || busy || len(secrets) > 0 {
		c.Errorf("the tasks are %q, want %q; busy: %v; secrets files: %v", got, want, busy, secrets)
	}
}

func TestARestackGoesOnWithNoClientAndAcrossRestarts(t *testing.T) {
	c := newChain(t)
	restart := func() { c.Stacks = &Stacks{Flow: taskflow.New(c.Home, c.Store)} }
	restart()
	if progress, err := c.refresh(); progress.Wait == 0 {
		t.Fatalf("got %+v (%v)", progress, err)
	}
	for _, id := range []string{"a-01", "b-01", "c-01"} {
		restart()
		c.endCheck(id, api.Done)
	}
	c.expectRest("ready, ready, ready")
	if got := c.repo.Git("show", "eki/c-01:a"); got != "fixed" {
		t.Errorf("c has a as %q", got)
	}
	for _, suffix := range []string{"", "-wal"} {
		if data, _ := os.ReadFile(c.Home.Database() + suffix); strings.Contains(string(data), "planted") {
			t.Errorf("the secret is in eki.db%s", suffix)
		}
	}
}

func TestAWatcherHearsOfEachHopOnceAndLaterEditsAreLeftAlone(t *testing.T) {
	c := newChain(t)
	first, _ := c.refresh()
	c.endCheck("a-01", api.Done)
	c.endCheck("b-01", api.Done)
	c.repo.In(c.Home.Worktree("c-01")).Write("c", "half an edit")
	c.endCheck("c-01", api.Done)
	last, err := c.refresh()
	said := strings.Join(append(first.Did, last.Did...), "\n")
	for text, times := range map[string]int{"recorded your fix": 1, "restacked on a-01": 1, "restacked on b-01": 1, "running the check": 3, "uncommitted edits (c)": 1} {
		if strings.Count(said, text) != times || last.Wait != 0 || last.Task.ID != "c-01" {
			t.Fatalf("%q is not said %d times, or %+v (%v) is not the end:\n%s", text, times, last, err, said)
		}
	}
}

func TestCancellingACheckEndsTheRestack(t *testing.T) {
	c := newChain(t)
	if _, err := c.refresh(); err != nil {
		t.Fatal(err)
	}
	c.endCheck("a-01", api.Cancelled)
	c.expectRest("ready, ready a-01 was fixed by hand, ready a-01 was fixed by hand")
}

func TestAMoveIsNotStoredUnlessItsCommitIsKept(t *testing.T) {
	c := newChain(t)
	c.repo.Git("update-ref", "refs/eki/tasks/b-01/kept", "HEAD") // in the way of every ref below it
	_, _ = c.refresh()
	c.endCheck("a-01", api.Done)
	_, err := c.refresh()
	if b, _ := c.Store.Task(t.Context(), "b-01"); err == nil || b.Review.Move != (task.Move{}) || b.Head != c.repo.Git("rev-parse", b.Branch) {
		t.Errorf("after the error %v, b is %+v", err, b)
	}
}
