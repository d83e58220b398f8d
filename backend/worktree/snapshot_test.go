package worktree

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"eki/test/gitrepo"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func shell(dir string, env []string, script string) (string, error) {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func mustShell(t *testing.T, r *gitrepo.Repo, script string) string {
	t.Helper()
	out, err := shell(r.Dir, r.Env, script)
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

func TestSavedFilesComeBack(t *testing.T) {
	const odd = "sub/it's \"ü\" [a]*\n.txt"
	states := map[string]func(*testing.T) *gitrepo.Repo{
		"committed":                   func(t *testing.T) *gitrepo.Repo { return gitrepo.New(t) },
		"no commit, no user identity": func(t *testing.T) *gitrepo.Repo { return gitrepo.Empty(t) },
		"in the middle of a merge": func(t *testing.T) *gitrepo.Repo {
			r := gitrepo.New(t)
			mustShell(t, r, `git switch -qc side; echo a >README.md; git commit -qam a; git switch -q main
				echo b >README.md; git commit -qam b; ! git merge side`)
			return r
		},
	}
	for name, start := range states {
		t.Run(name, func(t *testing.T) {
			r, state := start(t), t.TempDir()
			r.Write("README.md", "mine\r\n")
			r.Write(odd, "untracked")
			r.Write("staged", "x")
			r.Git("add", "staged")
			index := r.Read(".git/index")
			must(SaveFiles(t.Context(), filepath.Join(r.Dir, "sub"), "7", state, r.Env))

			mustShell(t, r, "echo theirs >README.md; rm -r sub; echo new >new")
			resumed := must(SaveFiles(t.Context(), r.Dir, "7", state, r.Env))
			edits := must(resumed.Edits(t.Context()))
			if want := []string{"M README.md", "A new", "D " + odd}; !slices.Equal(edits.Files, want) {
				t.Errorf("edits %q, want %q", edits.Files, want)
			}
			if r.Read(".git/index") != index || r.Has(".git/refs/stash") {
				t.Error("the index or the stash changed")
			}
			if r.Has(".git/MERGE_HEAD") {
				r.Git("add", "README.md")
			}
			r.Git("gc", "-q", "--prune=now")
			mustShell(t, r, edits.Restore)
			if r.Read("README.md") != "mine\r\n" || r.Read(odd) != "untracked" {
				t.Error("the files did not come back")
			}
		})
	}
}

func TestSnapshotLeavesOutIgnoredAndHugeFiles(t *testing.T) {
	r := gitrepo.New(t)
	r.Commit(".gitignore", ".env\n")
	r.Write(".env", "secret")
	r.Write("huge", "")
	r.Git("init", "-q", "nested")
	if err := os.Truncate(filepath.Join(r.Dir, "huge"), maxSavedFile+1); err != nil {
		t.Fatal(err)
	}
	s := must(SaveFiles(t.Context(), r.Dir, "1", t.TempDir(), r.Env))
	if files := r.Git("ls-tree", "--name-only", s.Commit); files != ".gitignore\nREADME.md" || !slices.Equal(s.Skipped, []string{"huge", "nested/"}) {
		t.Errorf("saved %q, skipped %q", files, s.Skipped)
	}
}

func TestManyFilesComeBackWithAShortCommand(t *testing.T) {
	r := gitrepo.New(t)
	for i := range 50 {
		r.Write(fmt.Sprint("dir/file", i), "old")
	}
	s := must(SaveFiles(t.Context(), r.Dir, "1", t.TempDir(), r.Env))
	mustShell(t, r, "rm -r dir; echo >new")
	mustShell(t, r, must(s.Edits(t.Context())).Restore)
	if r.Read("dir/file49") != "old" || !r.Has("new") {
		t.Error("wrong files after the restore")
	}
}
