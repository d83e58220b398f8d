package worktree

import (
	"os/exec"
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
