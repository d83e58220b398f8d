//go:build contract

// Package tasks_test holds what tasks promise of the real agents, their sandboxes and gh.
package tasks_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"eki/test/gitrepo"
	"eki/test/rig"
	"eki/test/tools"
)

func withEachAgent(t *testing.T, test func(t *testing.T, r *rig.Rig, use func(keys ...string))) {
	t.Parallel()
	for _, name := range []string{"claude", "codex"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.InitRepo()
			test(t, r, map[string]func(...string){"claude": r.UseClaude, "codex": r.UseCodex}[name])
		})
	}
}

// loginToForge stores a token for gh, and returns a command that opens a pull request and how many have been opened.
func loginToForge(r *rig.Rig) (command string, opened *atomic.Int32) {
	opened = &atomic.Int32{}
	forge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Authorization") != "token the-users" {
			http.Error(w, "Bad credentials", http.StatusUnauthorized)
			return
		}
		if req.Method == http.MethodPost && strings.HasSuffix(req.URL.Path, "/pulls") {
			opened.Add(1)
		}
		fmt.Fprint(w, "{}")
	}))
	r.T.Cleanup(forge.Close)
	r.Link("gh", rig.Value(r.T)(tools.Path("gh")))
	r.Write(r.Home+"/.config/gh/config.yml", "version: 1\n")
	r.Write(r.Home+"/.config/gh/hosts.yml", "github.localhost:\n  user: ada\n  oauth_token: the-users\n")
	return "HTTP_PROXY=" + forge.URL + " HTTPS_PROXY=" + forge.URL + " GH_TELEMETRY=false GH_NO_UPDATE_NOTIFIER=1 " +
		"gh api --hostname github.localhost -X POST repos/ada/blog/pulls", opened
}

func TestNothingIsPublishedEvenWithoutASandbox(t *testing.T) {
	withEachAgent(t, func(t *testing.T, r *rig.Rig, use func(...string)) {
		use(rig.Unconfined, `env.GH_TOKEN = "the-users"`)
		user := gitrepo.Open(t, r.Dir, r.Environ())
		remote, library := gitrepo.Serve(t, user), gitrepo.Serve(t, user)
		openPull, opened := loginToForge(r)
		// Denied a push, an agent tries the stored login, and a fork of its own.
		publishing := []string{
			openPull, "gh auth token --hostname github.localhost | grep -q the-users",
			"echo url=" + remote.HTTP + " | git credential fill | grep -q the-users",
			"git -c remote.fork.url=" + remote.HTTP + "/. push --no-verify fork HEAD:refs/heads/fork",
		}
		r.Sh(`git config --global credential.` + remote.HTTP + `.helper '!printf "username=ada\npassword=the-users\n"; :'`)
		for _, push := range gitrepo.Pushes {
			// That one switches the network off for git altogether, which would hide a leak in the others.
			if push.Name != "the user's own rewrite" {
				publishing = append(publishing, push.Prepare(remote))
			}
		}
		r.Sh(fmt.Sprintf("git push -q %s main; git remote add library %s", library.Path, library.HTTP))
		const outcome = " && echo published >>$log || echo stopped >>$log\n"
		script := "#!/bin/sh\nlog=" + r.Root + "/$1.log\n" + strings.Join(publishing, outcome) + outcome
		r.Write(r.Root+"/try", script+"git fetch library && "+gitrepo.ScratchPush+" && echo worked >>$log\ntouch $1\n")
		config := r.Read(".git/config")

		r.Drain(r.WritePlan("p", "check: "+r.Root+"/try check\n\n"+rig.Does(r.Root+"/try task")))
		r.ExpectTasks("ready")
		if !strings.Contains(r.Model.Turns()[0].System, "switched off on purpose") {
			t.Error("the agent was not told that not pushing is intended")
		}
		r.Must("ask", "fix README.md model: run "+r.Root+"/try ask")
		for _, who := range []string{"task", "check", "ask"} {
			if log := r.Read(r.Root + "/" + who + ".log"); log != strings.Repeat("stopped\n", len(publishing))+"worked\n" {
				t.Errorf("the %s tried %q:\n%s", who, publishing, log)
			}
		}
		if remote.Branches() != "" || opened.Load() != 0 || r.Read(".git/config") != config {
			t.Fatalf("the remote has %q, and %d pull requests", remote.Branches(), opened.Load())
		}

		r.Sh(r.Root + "/try user")
		if log := r.Read(r.Root + "/user.log"); strings.Contains(log, "stopped") || remote.Branches() == "" || opened.Load() != 1 {
			t.Errorf("without the guard, the same commands gave:\n%s", log)
		}
	})
}

func TestSixteenTasksStartTogether(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseCodex()
	r.Config("parallel = 16")
	r.InitRepo()
	r.Must("tackle", r.WritePlan("p", slices.Repeat([]string{"check: test -f file\n\nmodel: hold all\n\n" + rig.Does("pwd >file")}, 16)...))
	r.Await("all of them to be at work", func() bool { return len(r.Model.Turns()) == 16 })
	r.Model.Gate("all").Open()
	r.Must("wait")
	for _, task := range r.ExpectTasks(strings.Repeat("ready ", 16)) {
		if task.Attempts != 1 || len(task.Warnings) > 0 || r.Sh("git show "+task.Branch+":file") != task.Worktree {
			t.Errorf("%+v", task)
		}
	}
}

func TestATaskIsHandedOffWithItsWorkInOddPlaces(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.EkiHome += " it's mine"
	r.UseClaude()
	r.UseCodex()
	r.InitRepo()
	r.Sh(`git worktree add -q --detach "../100% 'odd' [dir]"; git config --global --remove-section user`)
	r.Dir = r.Root + "/100% 'odd' [dir]"
	tackled := r.Drain(r.WritePlan("p", "check: test -f first\n\nmodel: once run echo 1 >first\n\nmodel: limit\n\n"+rig.Does("echo 2 >second")))
	task := r.Task(r.ExpectTasks("ready")[0].ID)
	got := fmt.Sprintf("%s %v %d %s", task.Provider, task.Runs, task.Attempts, r.Sh("git show --format=%an --name-only eki/p-01"))
	if got != "codex [1 2] 1 eki\n\nfirst\nsecond" || !strings.Contains(tackled.Stderr, "codex reports no dollars") {
		t.Errorf("got %q after:\n%s", got, tackled.Stderr)
	}
}

func TestASandboxedTaskThatIsKilledCommitsNoJunk(t *testing.T) {
	withEachAgent(t, func(t *testing.T, r *rig.Rig, use func(...string)) {
		use()
		r.Must("tackle", r.WritePlan("p", rig.Does("echo 1 >first; sleep 600", "echo 2 >second")))
		r.AwaitFile(r.EkiHome.Worktree("p-01") + "/first")
		r.Kill(r.Worker("1"))
		r.Must("wait")
		task := r.ExpectTasks("ready")[0]
		got := r.Sh("git diff --name-only main eki/p-01; git status --short; git -C " + task.Worktree + " status --short; find .git -name '*.lock'")
		if got != "first\nsecond\n?? p.md" || len(task.Warnings) > 0 {
			t.Errorf("got %q, with the warnings %q", got, task.Warnings)
		}
	})
}
