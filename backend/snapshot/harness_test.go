package snapshot

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/config"
	"eki/test/gitrepo"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// world is a user's folder, top/work, and eki's copies. Shell scripts stand for the user and the agent.
type world struct {
	*testing.T
	Store
	top, dir string
}

const repository = "git init -qb main; seq 9 >a; echo b >b; git add .; git commit -qm start\n"

func newWorld(t *testing.T, setUp string) *world {
	t.Helper()
	top := must(filepath.EvalSymlinks(t.TempDir()))
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+rwx", top).Run() })
	env := gitrepo.Empty(t).Env
	env = append(env, "GIT_AUTHOR_NAME=Ada", "GIT_COMMITTER_NAME=Ada", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_EMAIL=a@example.com")
	w := &world{T: t, top: top, dir: top, Home: config.Home(top + "/eki"), Limits: config.Default().Undo, Env: env}
	w.sh("mkdir work eki")
	w.dir += "/work"
	w.sh(setUp)
	return w
}

func (w *world) sh(script string) string {
	w.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = w.dir, w.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (w *world) begin(name string) (*Snapshot, error) {
	return w.Begin(w.Context(), name, must(w.ScopeOf(w.dir, w.top+"/home", nil)))
}

func (w *world) save(name string) {
	files := must(w.begin(name))
	defer files.Close()
	must(files.Save(w.Context()))
}

// ask is one attempt of the ask called "1".
func (w *world) ask(script string) Summary {
	w.Helper()
	w.save("1")
	w.sh(script)
	return must(w.Finish(w.Context(), "1"))
}

func (w *world) take(redo bool, paths ...string) api.Undone {
	req := Request{Redo: redo, Allow: func(Scope, api.Undone) (bool, error) { return true, nil }}
	for _, path := range paths {
		req.Paths = append(req.Paths, filepath.Join(w.dir, path))
	}
	return must(w.Undo(w.Context(), "1", req))
}

func (w *world) undo(paths ...string) api.Undone { return w.take(false, paths...) }

func (w *world) expect(what string, got []string, want string) {
	w.Helper()
	if joined := strings.ReplaceAll(strings.Join(got, "; "), w.top, "TOP"); joined != want {
		w.Errorf("%s:\n got %s\nwant %s", what, joined, want)
	}
}

// state describes the files without the package's help, and every repository as git sees it.
func (w *world) state() (state []string) {
	_ = filepath.WalkDir(w.top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == string(w.Home) {
			return fs.SkipDir
		}
		if entry.Name() == ".git" {
			git := exec.Command("sh", "-c", `git for-each-ref; git symbolic-ref HEAD; git rev-parse HEAD; git stash list; git ls-files -sv
				git fsck --no-dangling; git log --all --format=%H; cd "$(git rev-parse --git-common-dir)" && cat config && ls hooks`)
			git.Dir, git.Env = filepath.Dir(path), w.Env
			out, _ := git.CombinedOutput()
			if state = append(state, strings.Split(string(out), "\n")...); entry.IsDir() {
				return fs.SkipDir
			}
		}
		link, _ := os.Readlink(path)
		var content []byte
		if entry.Type().IsRegular() {
			content, _ = os.ReadFile(path)
		}
		state = append(state, fmt.Sprintf("%q %v %s %.6x", path, must(entry.Info()).Mode(), link, sha256.Sum256(content)))
		return nil
	})
	return state
}

func (w *world) expectState(what string, want []string) {
	w.Helper()
	if got := w.state(); !slices.Equal(got, want) {
		w.Errorf("%s:\n%s\nwant:\n%s", what, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// roundTrip checks that an ask is listed, undone exactly, redone exactly, and undone again.
func (w *world) roundTrip(script, changes string) {
	w.Helper()
	before := w.state()
	w.expect("changes", w.ask(script).Changes, changes)
	after := w.state()
	for round, want := range [][]string{before, after, before} {
		if round == 1 && !must(w.Summary("1")).Undone {
			break
		}
		w.expect(fmt.Sprint("left in round ", round), w.take(round == 1).Left, "")
		w.expectState(fmt.Sprint("round ", round), want)
	}
	w.expect("steps of a second undo", w.undo().Steps, "")
}
