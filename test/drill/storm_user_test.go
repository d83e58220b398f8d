package drill

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/gitrepo"
	"eki/test/rig"
	"eki/test/scripted"
)

// How often a user amends the first task of a plan, and promotes the stack again.
const amendments = 4

// user takes plans from tackle to merge during the storm. They do only what eki's messages say.
type user struct {
	*rig.Rig
	storm         *storm
	remote        *gitrepo.Remote
	first, second string // the tasks
}

const confirm = " && echo written"

var taskCommand = regexp.MustCompile(`echo \w+ >\w+` + confirm)

// persevere is a model that, as a real one would, makes a call again that was cut off.
func (s *storm) persevere(turn scripted.Turn) scripted.Reply {
	written := slices.ContainsFunc(turn.Results(), func(result string) bool { return strings.HasPrefix(result, "written") })
	for _, entry := range turn.History {
		if command := taskCommand.FindString(entry.Text); command != "" && !written {
			return scripted.Reply{Run: command}
		}
	}
	return s.Model.Directives(turn)
}

func (s *storm) tackleAndPromote(t *testing.T) {
	for n := 0; n == 0 || !s.over.Load(); n++ {
		name := fmt.Sprintf("%s-plan%d", t.Name()[strings.Index(t.Name(), "/")+1:], n)
		u := &user{Rig: new(*s.Rig), storm: s, first: name + "-01", second: name + "-02"}
		u.T, u.Dir = t, s.Root+"/"+name
		u.tackle(name)
		for i := 0; i == 0 || i < amendments && !s.over.Load(); i++ {
			u.amendAndPromote(fmt.Sprint("amended-", i))
		}
		u.merge()
	}
}

// calmly does something that a fault would cut into on a real machine too, but that is no work of eki's.
func (u *user) calmly(do func()) {
	u.storm.calm.RLock()
	defer u.storm.calm.RUnlock()
	do()
}

func (u *user) sh(script string) (output string) {
	u.T.Helper()
	u.calmly(func() { output = u.Sh(script) })
	return output
}

func (u *user) expect(script, want string) {
	u.T.Helper()
	if got := u.sh(script); got != want {
		u.T.Fatalf("seed %d: %s gave\n%s\nand not\n%s\n%s%s", *seed, script, got, want, u.eki("show", u.first), u.eki("show", u.second))
	}
}

// try runs eki where the storm can kill it.
func (u *user) try(args ...string) (result rig.Result) {
	var client *rig.Process
	var id proc.Identity
	u.calmly(func() {
		client = u.Start(args...)
		id = proc.Identify(client.Process.Pid)
		u.storm.mu.Lock()
		u.storm.clients[id] = args[0]
		u.storm.mu.Unlock()
		if args[len(args)-1] == "--merge" { // git in the user's own checkout
			result = client.Finish()
		}
	})
	if client.ProcessState == nil {
		result = client.Finish()
	}
	u.storm.mu.Lock()
	delete(u.storm.clients, id)
	u.storm.mu.Unlock()
	return result
}

// eki runs a command until it succeeds. One that refuses time after time is stuck.
func (u *user) eki(args ...string) string {
	const killed = 137
	for refusals := 0; ; {
		result := u.try(args...)
		switch {
		case result.Code == 0:
			return result.Stdout
		case result.Code == killed:
			continue
		case refusals == 5:
			u.T.Fatalf("seed %d: eki %v is stuck: %+v", *seed, args, result)
		}
		refusals++
		u.T.Logf("eki %v: %s", args, strings.TrimSpace(result.Stderr))
		if args[0] != "tackle" && args[0] != "show" {
			u.awaitTasks()
		}
	}
}

func read[T any](u *user, args ...string) (value T) {
	u.Check(json.Unmarshal([]byte(u.eki(append(args, "--json")...)), &value))
	return value
}

// awaitTasks waits until both tasks have finished, and retries one that was cut off too often.
func (u *user) awaitTasks() {
	for _, id := range []string{u.first, u.second} {
		for deadline := time.Now().Add(rig.Patience); ; time.Sleep(200 * time.Millisecond) {
			task := read[api.Task](u, "show", id)
			if task.State.Finished() {
				break
			}
			if task.State == api.TaskFailed && strings.Contains(task.Reason, "times in a row") {
				u.try("retry", id)
				u.storm.count("retries after three interruptions")
			} else if !task.State.Live() || time.Now().After(deadline) {
				u.T.Fatalf("seed %d: a task is stuck:\n%s", *seed, u.eki("show", id))
			}
		}
	}
}

func (u *user) tackle(name string) {
	u.calmly(func() {
		u.Check(os.Mkdir(u.Dir, 0o700))
		u.Write(".eki.toml", "setup = 'touch installed'\ncheck = 'test -f installed -a -f one'\n")
		u.WritePlan(name, rig.Does("echo first >one"+confirm), "after: 1\n"+rig.Does("echo second >two"+confirm))
		u.InitRepo()
		u.remote = gitrepo.Serve(u.T, gitrepo.Open(u.T, u.Dir, u.Environ()))
		u.Sh("git remote add origin " + u.remote.HTTP + "; git push -qu origin main")
	})
	for u.try("show", u.second).Code != 0 || read[api.Task](u, "show", u.second).State == api.TaskDraft {
		u.try("tackle", name+".md", "--yes")
	}
	u.awaitTasks()
	u.expectStack("first")
	u.storm.count("plans of two tasks done")
}

// expectStack wants one commit for each task, the second on the first, and nothing else in its worktree.
func (u *user) expectStack(text string) {
	u.T.Helper()
	u.expect(fmt.Sprintf("cd %s; git log --format= --name-only main..; git rev-list --count eki/%s..; git rev-list --count ..eki/%[2]s;"+
		"git status --porcelain; cat one two", u.EkiHome.Worktree(u.second), u.first), "two\none\n1\n0\n?? installed\n"+text+"\nsecond")
}

func (u *user) amendAndPromote(text string) {
	u.sh("cd " + u.EkiHome.Worktree(u.first) + "; echo " + text + " >one; git commit -qa --amend --no-edit")
	u.eki("review", u.second, "--json")
	u.awaitTasks()
	if review := read[api.Review](u, "review", u.second); len(review.Corrections) > 0 {
		u.T.Fatalf("seed %d: a restack was taken for a hand fix: %+v", *seed, review.Corrections)
	}
	u.awaitTasks()
	u.expectStack(text)
	u.storm.count("restacks")

	u.eki("accept", u.first, u.second, "--yes")
	u.promote()
	u.expect("git ls-remote --heads origin | cut -f1", u.sh("git rev-parse main eki/"+u.first+" eki/"+u.second))
	u.storm.count("promotes to a remote")
}

// promote waits its turn, since eki refuses a second at once.
func (u *user) promote(flags ...string) {
	u.storm.promoting.Lock()
	defer u.storm.promoting.Unlock()
	u.eki(append([]string{"promote", "--yes"}, flags...)...)
}

func (u *user) merge() {
	u.promote("--merge")
	u.expect("git rev-parse main; git status --porcelain; find .git -name '*.lock'", u.sh("git rev-parse eki/"+u.second))
	for _, id := range []string{u.first, u.second} {
		if task := read[api.Task](u, "show", id); task.State != api.TaskMerged {
			u.T.Fatalf("seed %d: after the merge %s is %s", *seed, id, task.State)
		}
	}
	u.storm.count("promotes with --merge")
}
