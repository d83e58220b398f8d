// Package gitrepo makes scratch git repositories for tests.
package gitrepo

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repo is a checkout with an environment that reads none of the machine's git config.
type Repo struct {
	Dir string
	Env []string
	t   testing.TB
}

// Empty makes a repository on the branch main with no commit and no user identity.
func Empty(t testing.TB) *Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &Repo{Dir: dir, t: t, Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C",
	}}
	r.Git("init", "-q", "-b", "main")
	r.Git("config", "user.useConfigOnly", "true")
	return r
}

// New makes a repository with a user and one commit, which holds README.md.
func New(t testing.TB) *Repo {
	t.Helper()
	r := Empty(t)
	r.Git("config", "user.name", "Ada")
	r.Git("config", "user.email", "ada@example.com")
	r.Commit("README.md", "hello\n")
	return r
}

// Open is a checkout that exists, with the given environment.
func Open(t testing.TB, dir string, env []string) *Repo { return &Repo{Dir: dir, Env: env, t: t} }

// In is the same environment in another folder, such as a worktree.
func (r *Repo) In(dir string) *Repo { return &Repo{Dir: dir, Env: r.Env, t: r.t} }

// Git runs a command that must succeed, and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = r.Dir, r.Env, &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Write saves a file and the folders above it. A script is made executable.
func (r *Repo) Write(name, text string) {
	r.t.Helper()
	path, mode := filepath.Join(r.Dir, name), os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), mode); err != nil {
		r.t.Fatal(err)
	}
}

// Read returns a file that must exist.
func (r *Repo) Read(name string) string {
	r.t.Helper()
	text, err := os.ReadFile(filepath.Join(r.Dir, name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(text)
}

// Has reports whether a file or folder exists.
func (r *Repo) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(r.Dir, name))
	return err == nil
}

// Commit writes one file, commits it and returns the commit's id.
func (r *Repo) Commit(name, text string) string {
	r.t.Helper()
	r.Write(name, text)
	r.Git("add", "--", name)
	r.Git("commit", "-q", "-m", "Write "+name)
	return r.Git("rev-parse", "HEAD")
}
