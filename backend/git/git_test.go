package git_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"eki/backend/git"
	"eki/test/gitrepo"
)

func open(r *gitrepo.Repo) git.Repo { return git.Repo{Dir: r.Dir, Env: r.Env} }

func TestErrorKeepsStatusAndStderr(t *testing.T) {
	_, err := open(gitrepo.New(t)).Run(t.Context(), "switch", "nowhere")
	if git.Status(err) != 128 || !strings.Contains(err.Error(), "git switch: fatal: invalid reference: nowhere") {
		t.Fatalf("status %d, error %v", git.Status(err), err)
	}
}

func TestAHooksVariablesDoNotRedirectGit(t *testing.T) {
	ours, other := gitrepo.New(t), gitrepo.New(t)
	want := ours.Commit("a", "a")
	repo := git.Repo{Dir: ours.Dir, Env: append(ours.Env, "GIT_DIR="+filepath.Join(other.Dir, ".git"))}
	if got, err := repo.Resolve(t.Context(), "HEAD"); got != want {
		t.Fatalf("HEAD is %q (%v), want %s", got, err, want)
	}
}

func TestHooksRunOnlyWhenAskedFor(t *testing.T) {
	r := gitrepo.New(t)
	r.Write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
	repo := open(r)
	if _, err := repo.Run(t.Context(), "commit", "--allow-empty", "-m", "x"); err != nil {
		t.Fatal(err)
	}
	repo.Hooks = true
	if _, err := repo.Run(t.Context(), "commit", "--allow-empty", "-m", "x"); git.Status(err) != 1 {
		t.Fatalf("the hook did not reject the commit: %v", err)
	}
}

func TestLocateAgreesWithGit(t *testing.T) {
	r := gitrepo.New(t)
	r.Write("a/b/c", "")
	linked := filepath.Join(t.TempDir(), "linked")
	r.Git("worktree", "add", "-q", "-b", "topic/ü", linked)
	for _, dir := range []string{r.Dir, filepath.Join(r.Dir, "a/b"), linked} {
		got, _ := git.Locate(dir)
		want := r.In(dir).Git("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir", "--abbrev-ref", "HEAD")
		if have := strings.Join([]string{got.Root, got.GitDir, got.CommonDir, got.Branch(t.Context())}, "\n"); have != want {
			t.Errorf("in %s:\n%s\nwant\n%s", dir, have, want)
		}
	}
	if found, ok := git.Locate(t.TempDir()); ok {
		t.Errorf("found %v outside any repository", found)
	}
}

func TestJoin(t *testing.T) {
	r := gitrepo.New(t)
	root := r.Git("rev-parse", "HEAD")
	side := func(name, text string) string {
		r.Git("checkout", "-q", "--detach", root)
		return r.Commit(name, text)
	}
	a, b, c, rival := side("a", "1"), side("b", "2"), side("c", "3"), side("a", "4")

	joined, err := open(r).Join(t.Context(), root, a, b, c, a)
	if err != nil {
		t.Fatal(err)
	}
	if files := r.Git("ls-tree", "--name-only", joined); files != "README.md\na\nb\nc" {
		t.Errorf("the join holds %q", files)
	}
	if again, _ := open(r).Join(t.Context(), a, b, c); again != joined {
		t.Errorf("a second join is %s, want %s", again, joined)
	}
	_, err = open(r).Join(t.Context(), a, rival)
	if conflict, ok := errors.AsType[*git.ConflictError](err); !ok || !slices.Equal(conflict.Files, []string{"a"}) {
		t.Errorf("rival edits gave %v", err)
	}
}
