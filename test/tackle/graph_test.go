// Package tackle_test drives plans through eki and the real Claude Code.
package tackle_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
)

func start(t *testing.T) *rig.Rig {
	t.Helper()
	t.Parallel()
	r := rig.New(t)
	r.UseClaude(rig.Unconfined, `env.CLAUDE_CODE_MAX_RETRIES = "0"`)
	r.InitRepo()
	t.Cleanup(func() { stuckTasksNameAWayOut(r) })
	return r
}

// stuckTasksNameAWayOut is held of whatever state each test leaves.
func stuckTasksNameAWayOut(r *rig.Rig) {
	for _, task := range rig.JSON[[]api.Task](r, "tasks") {
		if task.WaitingOn != api.OnMe {
			continue
		}
		if shown := r.Must("show", task.ID); !regexp.MustCompile(`(?m)^(why|next) .*\beki (show|tackle|retry|answer|resolve|review)\b`).MatchString(shown) {
			r.T.Errorf("no way out is named in:\n%s", shown)
		}
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func lastPrompt(r *rig.Rig) string {
	turns := r.Model.Turns()
	return fmt.Sprint(turns[len(turns)-1].History)
}

func TestAChainOfFiveFromADirtySubfolder(t *testing.T) {
	r := start(t)
	r.Sh(`git switch -qc 'feature/ü'; echo .env >.gitignore; git add .; git commit -qm Ignore; echo 1 >README.md; git stash -q
		echo 2 >README.md; git add .; echo 3 >README.md; echo secret >.env; echo .env >.worktreeinclude; mkdir docs`)
	r.Write(".git/hooks/pre-commit", "#!/bin/sh\necho ran >>"+r.Root+"/hooks\n")
	r.Write(".eki.toml", "setup = 'cp .env installed'\ncheck = 'test -f installed && touch coverage && echo x >>README.md'\n")
	var tasks []string
	for i := range 5 {
		tasks = append(tasks, fmt.Sprintf("after: %d\n\n%s", i, rig.Does(fmt.Sprintf("echo %d >>steps", i+1))))
	}
	tasks[0] = rig.Does("echo 1 >steps")
	r.Dir += "/docs"
	plan := r.WritePlan("i18n", tasks...)
	const users = "git status --short --branch; git diff; git diff --cached; git stash list; cat ../.git/config; ls ../.git/hooks"
	before, parent := r.Sh(users), r.Sh("git rev-parse HEAD")

	contains(t, r.Drain(plan).Stderr, "setup, from .eki.toml: cp", "check, from .eki.toml: test", "uncommitted edits are left out", "cut from feature/ü")
	for i, task := range r.ExpectTasks("ready ready ready ready ready") {
		equal(t, task.Branch, fmt.Sprint("eki/i18n-0", i+1))
		equal(t, r.Sh("git rev-parse "+task.Branch+"^"), parent)
		equal(t, r.Sh("git diff --name-only "+task.Base+" "+task.Head), "steps")
		equal(t, r.Sh("git -C "+task.Worktree+" diff"), "")
		equal(t, fmt.Sprint(task.Verdict(), task.WaitingOn, task.Warnings), "passedme[]")
		parent = task.Head
	}
	equal(t, r.Sh("git show eki/i18n-05:steps"), "1\n2\n3\n4\n5")
	equal(t, r.Read(r.Root+"/hooks"), strings.Repeat("ran\n", 5))
	equal(t, r.Sh(users), before)
	// Nothing is kept where the system purges files, and none of this needed a remote.
	equal(t, r.Sh("rm -rf $TMPDIR/* ~/.cache; git remote; git -C $EKI_HOME/worktrees/i18n-05 status --short --untracked-files=no; cat $EKI_HOME/worktrees/i18n-01/steps"), "1")
	contains(t, r.Model.Turns()[0].System, "write your spec", "Ask nothing")
	contains(t, lastPrompt(r), "Keep it small.")
	contains(t, r.Must("tasks"), "Waiting on me (5)", "└ i18n-02")
	contains(t, r.Must("show", "eki/i18n-03"), "The file exists.", "a folder: too much", "eki review i18n-03")
	contains(t, r.Eki("tackle", plan).Stderr, "nothing new")

	r.Must("show", "i18n-01", "--dump", "dump")
	r.Must("show", "i18n-01", "--dump", "dump")
	contains(t, r.Sh("cd dump; cat task.md status result.json log"), "# Step 1", "\nready\n", `"summary": "It is done."`, "[tool] Bash: echo 1 >steps")
	contains(t, r.Eki("show", "i18n-02", "--dump", "dump").Stderr, "another folder")
}

func TestADiamondAndParentsThatConflict(t *testing.T) {
	r := start(t)
	base := r.Sh("git rev-parse HEAD; git branch old; git branch eki/d-02; git commit -q --allow-empty -m Later")
	tackled := r.Drain(r.WritePlan("d",
		rig.Does("echo a >a"),
		"after: 1\n\n"+rig.Does("echo b >b; git add b; git commit -m Mine"),
		"after: 1\n\n"+rig.Does("echo c >c"),
		"after: 2, 3\ncheck: cat a b c d\n\n"+rig.Does("echo d >d"),
		rig.Does("echo rival >b"),
		"after: 2, 5\n\n"+rig.Does("echo never >e"),
		"after: 6\n\n"+rig.Does("echo never >f"),
		"after: 7",
	), "--base", "old")
	tasks := r.ExpectTasks("ready ready ready ready ready conflict blocked blocked")
	contains(t, tackled.Stderr, "no check for d-01, d-02, d-03, d-05, d-06 and 2 more")
	if strings.Contains(tackled.Stderr, "left out") {
		t.Errorf("the plan counts as an edit:\n%s", tackled.Stderr)
	}
	contains(t, tasks[7].Reason, "d-07 (behind d-06: `eki show d-06`)")
	equal(t, tasks[0].Base+tasks[0].Onto+tasks[0].Verdict(), base+"old"+"unchecked")
	equal(t, tasks[1].Branch+r.Sh("git rev-parse eki/d-02"), "eki/d-02-2"+base)
	equal(t, r.Sh("git rev-parse "+tasks[3].Base+"^@"), tasks[1].Head+"\n"+tasks[2].Head)
	equal(t, r.Sh("git diff --name-only "+tasks[3].Base+" eki/d-04"), "d")
	equal(t, fmt.Sprint(tasks[5].Conflicts, tasks[5].USD, tasks[6].WaitingOn), "[b] 0me")
	contains(t, r.Must("tasks"), "unchecked", "(after d-02, d-03)", "eki resolve d-06")
}

func TestADependencyTypedIntoAQueuedTasksFileIsKept(t *testing.T) {
	r := start(t)
	r.Must("pause")
	r.Must("tackle", r.WritePlan("p", rig.Does("cp first second"), rig.Does("touch first")))
	file := r.EkiHome.TaskFile("p-01")
	r.Write(file, strings.Replace(r.Read(file), "after:", "after: p-02", 1))
	r.Must("resume")
	r.Must("wait")
	tasks := r.ExpectTasks("ready ready")
	equal(t, fmt.Sprint(tasks[0].Base, tasks[0].Attempts), fmt.Sprint(tasks[1].Head, 1))
}

func TestAQuestionIsAnsweredInTheSameSession(t *testing.T) {
	r := start(t)
	asks := strings.Replace(rig.Does("echo half >file"), `"question":""`, `"question":"Which store?"`, 1)
	r.Drain(r.WritePlan("q", asks, "after: 1\n\n"+rig.Does("touch later")))
	asked := r.ExpectTasks("question blocked")[0]
	contains(t, r.Eki("wait").Stderr, "Which store?", "eki answer q-01")
	contains(t, r.Eki("answer", "q-02", "no").Stderr, "has no question")
	r.Must("cancel", "q-02")

	r.Must("answer", "q-01", "SQLite\n"+rig.Does("echo whole >>file"))
	r.Must("wait")
	answered := r.ExpectTasks("ready draft")[0]
	equal(t, r.Show(answered.Run.String()).Session, r.Show(asked.Run.String()).Session)
	equal(t, r.Sh("git show eki/q-01:file"), "half\nwhole")
}

func TestBackgroundCodeWorkGetsABranch(t *testing.T) {
	r := start(t)
	r.Write("README.md", "my edit\n")
	r.Write(r.Root+"/notes.txt", "attached words")
	asked := r.Eki("ask", "-b", "-f", r.Root+"/notes.txt", "Fix README.md\n"+rig.Does("echo fixed >README.md"))
	contains(t, asked.Stderr, "task fix-readme-md-01", "left out: README.md", "unchecked")
	equal(t, asked.Stdout, "It is done.\n")
	equal(t, r.Read("README.md")+r.Sh("git show eki/fix-readme-md-01:README.md"), "my edit\nfixed")
	contains(t, lastPrompt(r), "attached words")
}

func TestTasksWaitForRoomUnlessToldOtherwise(t *testing.T) {
	r := start(t)
	r.Config("[gate]\nfree_disk_gb = 1e9")
	r.Must("tackle", r.WritePlan("p", "model: hold working"))
	waiting := r.ExpectTasks("queued")[0]
	contains(t, waiting.Reason, "room")
	equal(t, waiting.WaitingOn, api.OnAI)
	r.Must("tackle", "--now")
	r.AwaitGate("working")
	r.Must("cancel", "p-01")
	contains(t, r.ExpectTasks("failed")[0].Reason, "cancelled", "eki retry p-01")
}

func TestRefusalsNameTheCauseAndStartNothing(t *testing.T) {
	r := start(t)
	plan := r.WritePlan("p", rig.Does("true"))
	contains(t, r.Eki("tackle", plan, "--base", "nowhere").Stderr, "--base nowhere names no commit")
	contains(t, r.Eki("tackle", plan, "--to", "nobody").Stderr, "nobody")
	r.Write(".eki.toml", "\ufeffsetup = 'true'\r\nchek = 'x'\r\n")
	contains(t, r.Eki("tackle", plan).Stderr, `.eki.toml line 2: unknown key "chek"`)
	contains(t, r.Eki("show", "p-09").Stderr, "there is no task")
	r.Dir = r.Root + "/tmp"
	contains(t, r.Eki("ask", "--branch", "fix it").Stderr, "needs a git repository")
	r.Sh("git init -q")
	contains(t, r.Eki("ask", "--branch", "fix it").Stderr, "no commit")
	r.ExpectTasks("draft")
	r.Sh("rm -rf .git; mv ../work ../moved")
	contains(t, r.Eki("tackle").Stderr, "is gone; put it back")
}

func TestSecretVariablesReachReworksAndLaterChecks(t *testing.T) {
	r := start(t)
	plain := r.Env
	r.Env = append(slices.Clip(plain), "GOPROXY=https://me:planted@proxy.invalid")
	withSecret, check := r.Env, "check: echo $GOPROXY | grep -q me:plante[d]\n\n"
	r.Drain(r.WritePlan("p", check+rig.Does("touch first; echo $GOPROXY | grep -c me:plante[d] >>seen"), "after: 1\n"+check+rig.Does("touch second")))
	r.Env = plain // another terminal
	r.Must("rework", "p-01", "Once more.")
	r.Must("wait")
	equal(t, r.Sh("git show eki/p-01:seen"), "1\n1")

	r.Must("engine", "stop")
	r.Env = withSecret
	r.Write(r.EkiHome.Worktree("p-01")+"/first", "fixed\n")
	equal(t, rig.JSON[api.Review](r, "review", "p-02").Task.Verdict(), "passed")
	r.ExpectTasks("ready ready")
	equal(t, r.Sh(`grep -rl planted "$EKI_HOME" || true`), "")

	r.Must("engine", "stop")
	r.Env = plain
	r.Write(r.EkiHome.Worktree("p-02")+"/second", "fixed\n")
	contains(t, r.Eki("review", "p-02").Stderr, "runs without GOPROXY")
}
