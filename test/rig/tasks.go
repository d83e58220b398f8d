package rig

import (
	"fmt"
	"strings"

	"eki/backend/api"
)

// Finishes is the directive with which the scripted model ends its work on a task.
const Finishes = `model: result {"summary":"It is done.","spec":"The file exists.","decisions":[{"option":"a file","why":"simple"}],` +
	`"rejected":[{"option":"a folder","why":"too much"}],"question":"","commit_message":""}`

// Does is the text of a task in which the scripted model runs some commands, and finishes.
func Does(commands ...string) string {
	var text strings.Builder
	for _, command := range commands {
		fmt.Fprintf(&text, "model: run %s\n\n", command)
	}
	return text.String() + Finishes + "\n"
}

// InitRepo makes Dir a repository with one commit, which it returns.
func (r *Rig) InitRepo() string {
	return r.Sh("git init -q; echo hello >README.md; git add -A; git commit -qm Start; git rev-parse HEAD")
}

// WritePlan saves NAME.md, with a numbered task for each text.
func (r *Rig) WritePlan(name string, tasks ...string) string {
	var text strings.Builder
	for i, task := range tasks {
		fmt.Fprintf(&text, "\n### %d. Step %[1]d\n%s\n", i+1, task)
	}
	r.Write(name+".md", "## Decisions\n- Keep it small.\n\n## Tasks\n"+text.String())
	return name + ".md"
}

// Drain tackles a plan and waits until nothing more can run. It returns what tackle printed.
func (r *Rig) Drain(plan string, flags ...string) Result {
	r.T.Helper()
	tackled := r.Eki(append([]string{"tackle", plan}, flags...)...)
	if tackled.Code != 0 {
		r.T.Fatalf("eki tackle: %+v", tackled)
	}
	r.Eki("wait")
	return tackled
}

// Task is `eki show TASK --json`.
func (r *Rig) Task(id string) api.Task { return JSON[api.Task](r, "show", id) }

// ExpectTasks fails the test unless the tasks are in these states, in order.
func (r *Rig) ExpectTasks(states string) []api.Task {
	r.T.Helper()
	tasks := JSON[[]api.Task](r, "tasks")
	var got []string
	for _, task := range tasks {
		got = append(got, string(task.State))
	}
	if strings.Join(got, " ") != strings.TrimSpace(states) {
		r.T.Fatalf("the tasks should be %s:\n%s", states, r.Eki("tasks").Stdout)
	}
	return tasks
}
