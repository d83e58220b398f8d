package worktree

import (
	"path/filepath"
	"strings"
	"testing"

	"eki/backend/sandbox"
	"eki/test/gitrepo"
)

func TestGuardStopsEveryPush(t *testing.T) {
	for _, column := range gitrepo.Pushes {
		t.Run(column.Name, func(t *testing.T) {
			t.Parallel()
			r := gitrepo.New(t)
			remote := gitrepo.Serve(t, r)
			script := column.Prepare(remote)
			config := r.Read(".git/config")
			env := must(Guard(t.Context(), r.Dir, t.TempDir(), r.Env))
			if out, err := shell(r.Dir, env, script); err == nil || remote.Branches() != "" {
				t.Fatalf("the push went through: %s", out)
			}
			if r.Read(".git/config") != config {
				t.Error("the repository's config changed")
			}
			if mustShell(t, r, script); remote.Branches() == "" {
				t.Error("the user's own push did not arrive")
			}
		})
	}
}

func TestGuardLeavesOrdinaryWorkAlone(t *testing.T) {
	r := gitrepo.New(t)
	remote := gitrepo.Serve(t, r)
	r.Git("remote", "add", "web", remote.HTTP)
	r.Git("remote", "add", "shell", remote.SSH)
	r.Git("push", "-q", "web", "main")
	r.Git("config", "core.hooksPath", ".hooks")
	r.Write(".hooks/pre-commit", "#!/bin/sh\ntouch hook-ran\n")
	r.Env = must(Guard(t.Context(), r.Dir, t.TempDir(), r.Env))
	mustShell(t, r, "set -e; git fetch web; git fetch shell; git commit --allow-empty -m x; test -f hook-ran\n"+gitrepo.ScratchPush)
}

func TestGuardWorksOutsideARepository(t *testing.T) {
	r := gitrepo.New(t)
	remote := gitrepo.Serve(t, r)
	env := must(Guard(t.Context(), t.TempDir(), t.TempDir(), append(r.Env, "GITHUB_TOKEN=real", "GH_TOKEN=real", "SSH_AUTH_SOCK=real")))
	if out, err := shell(r.Dir, env, "git push "+remote.HTTP+" main"); err == nil {
		t.Errorf("the push went through: %s", out)
	}
	if strings.Contains(strings.Join(env, "\n"), "=real") {
		t.Errorf("a credential is left in %q", env)
	}
}

func TestGuardRefusesARemoteItCannotRedirect(t *testing.T) {
	r := gitrepo.New(t)
	r.Git("remote", "add", "origin", "alias:x")
	r.Git("config", "url."+t.TempDir()+".pushInsteadOf", "alias:x")
	if _, err := Guard(t.Context(), r.Dir, t.TempDir(), r.Env); err == nil || !strings.Contains(err.Error(), `"origin"`) {
		t.Fatalf("got %v", err)
	}
}

func TestATaskMovesOnlyItsOwnBranch(t *testing.T) {
	r := gitrepo.New(t)
	tree := r.In(filepath.Join(t.TempDir(), "tree"))
	r.Git("worktree", "add", "-q", "-b", "eki/a-01", tree.Dir)
	r.Git("branch", "other")
	r.Git("tag", "v1")
	tree.Env = must(newGuard(t.Context(), tree.Dir, t.TempDir(), "eki/a-01", r.Env)).env
	tree.Commit("a", "a")
	mustShell(t, tree, "set -e; git commit --amend -m b; git rebase -f main; echo b >a")
	before := r.Git("for-each-ref")
	for _, script := range []string{"git update-ref refs/heads/main HEAD", "git branch -D other", "git tag -d v1", "git stash"} {
		if out, err := shell(tree.Dir, tree.Env, script); err == nil || !strings.Contains(out, "only its own branch") {
			t.Errorf("%s: %v\n%s", script, err, out)
		}
	}
	if after := r.Git("for-each-ref"); after != before {
		t.Errorf("refs are now\n%s\nwere\n%s", after, before)
	}
}

func TestARemotesHostIsNeverReachable(t *testing.T) {
	r := gitrepo.New(t)
	r.Git("remote", "add", "origin", "git@Forge.invalid:me/x")
	r.Git("remote", "add", "work", "work:x")
	r.Git("config", "url.https://git.work.invalid:8443/.insteadOf", "work:")
	env := must(Guard(t.Context(), r.Dir, t.TempDir(), r.Env))
	if got := sandbox.Reachable([]string{"forge.invalid", "*.work.invalid", "registry.invalid"}, env); strings.Join(got, " ") != "registry.invalid" {
		t.Errorf("%q can be reached", got)
	}
}
