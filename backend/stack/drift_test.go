package stack

import (
	"fmt"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/task"
	"eki/test/gitrepo"
)

// leftBehind makes tasks that are cut from ten commits of main in turn. Every tenth conflicts with main's last commit.
func leftBehind(t testing.TB, n int) []task.Task {
	repo := gitrepo.New(t)
	var origins []string
	for i := range 10 {
		origins = append(origins, repo.Commit("news", fmt.Sprintln(i)))
	}
	repo.Commit("file0", "main\n")
	var script strings.Builder
	for i := range n {
		fmt.Fprintf(&script, "commit refs/heads/t%d\ncommitter a <a@b> %[1]d +0000\ndata 0\nfrom %s\nM 644 inline file%d\ndata <<END\n%[1]d\nEND\n", i, origins[i%10], i%10)
	}
	shared := git.Repo{Dir: repo.Dir, Env: repo.Env}
	if _, err := shared.Feed(t.Context(), script.String(), "fast-import", "--quiet"); err != nil {
		t.Fatal(err)
	}
	heads, _ := shared.Refs(t.Context())
	tasks := make([]task.Task, n)
	for i := range tasks {
		id := fmt.Sprint("t", i)
		tasks[i].Task = api.Task{
			ID: id, Repo: repo.Dir, State: api.TaskReady, Attempts: 1, Onto: "main", Origin: origins[i%10], Base: origins[i%10], Head: heads["refs/heads/"+id],
		}
	}
	return tasks
}

func TestEachTaskHasItsOwnDrift(t *testing.T) {
	tasks := leftBehind(t, 30)
	NewGraph(tasks).Measure(t.Context(), tasks)
	for i, got := range tasks {
		if d := got.Drift; d == nil || d.Behind != 10-i%10 || (fmt.Sprint(d.Conflicts) == "[file0]") != (i%10 == 0) {
			t.Errorf("%s has the drift %+v", got.ID, d)
		}
	}
}

func BenchmarkDriftOf1000Tasks(b *testing.B) {
	tasks := leftBehind(b, 1000)
	for _, moved := range []bool{true, false} {
		b.Run(fmt.Sprint("moved=", moved), func(b *testing.B) {
			for b.Loop() {
				if moved {
					drifts.known = nil
				}
				NewGraph(tasks).Measure(b.Context(), tasks)
			}
		})
	}
}
