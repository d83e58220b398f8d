package worktree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/git"
	"eki/backend/machine"
)

// Included lists the user's files that are both ignored and named in .worktreeinclude.
func (t *Tree) Included(ctx context.Context) ([]string, error) {
	if !exists(filepath.Join(t.user.Root, ".worktreeinclude")) {
		return nil, nil
	}
	named, err := t.Shared().Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-from=.worktreeinclude")
	if err != nil || named == "" {
		return nil, err
	}
	ignored, err := t.Shared().Feed(ctx, named, "check-ignore", "-z", "--stdin")
	if err != nil && git.Status(err) != 1 {
		return nil, err
	}
	return strings.FieldsFunc(ignored, func(r rune) bool { return r == 0 }), nil
}

// NotIncluded lists the rest of what is ignored in the user's checkout. A folder ends in a slash.
func (t *Tree) NotIncluded(ctx context.Context) ([]string, error) {
	included, includedErr := t.Included(ctx)
	ignored, err := t.Shared().Records(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return slices.DeleteFunc(ignored, func(name string) bool {
		return slices.ContainsFunc(included, func(file string) bool { return strings.HasPrefix(file+"/", strings.TrimSuffix(name, "/")+"/") })
	}), errors.Join(includedErr, err)
}

func (t *Tree) copyIncluded(ctx context.Context) (map[string]string, error) {
	copied := map[string]string{}
	included, err := t.Included(ctx)
	if err != nil || len(included) == 0 {
		return copied, err
	}
	tracked, err := t.Repo().Records(ctx, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	// Through a root, because a link that a parent task committed must not lead the copy elsewhere.
	root, err := os.OpenRoot(t.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, name := range included {
		there, err := root.Lstat(name)
		if _, isTracked := slices.BinarySearch(tracked, name); isTracked || err == nil && there.IsDir() {
			continue
		}
		if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return nil, err
		}
		// With its date, by which a build tells that a copied output is older than the commit's source.
		if err := errors.Join(root.RemoveAll(name), machine.Copy(filepath.Join(t.user.Root, name), filepath.Join(t.Dir, name))); err != nil {
			return nil, err
		}
		copied[name] = ""
	}
	return copied, nil
}

// FillSubmodules checks out the submodules of a new worktree, and returns a line on each that it could not.
// They are cloned from the user's own, which needs no network and leaves the shared config alone.
func (t *Tree) FillSubmodules(ctx context.Context) []string {
	return fillSubmodules(ctx, t.Repo(), t.user.Root)
}

// withSubmodulesSettled has `git submodule update`, with which many a setup begins, pass over the submodules. eki has
// filled them, and git would fail to write their config in the sandbox.
func (t *Tree) withSubmodulesSettled(ctx context.Context, env []string) []string {
	if !exists(filepath.Join(t.Dir, ".gitmodules")) {
		return env
	}
	modules, _ := t.Repo().Config(ctx, "--file", ".gitmodules") // FillSubmodules has told of a damaged one
	var settings []setting
	for key := range modules {
		if section, isPath := strings.CutSuffix(key, ".path"); isPath {
			settings = append(settings, setting{section + ".update", "none"})
		}
	}
	return withSettings(env, settings)
}

func fillSubmodules(ctx context.Context, repo git.Repo, users string) (problems []string) {
	if !exists(filepath.Join(repo.Dir, ".gitmodules")) {
		return nil
	}
	modules, err := repo.Config(ctx, "--file", ".gitmodules")
	if err != nil {
		return []string{"the submodules are empty: " + err.Error()}
	}
	for _, key := range slices.Sorted(maps.Keys(modules)) {
		section, isPath := strings.CutSuffix(key, ".path")
		path := modules.Last(key)
		if !isPath || !filepath.IsLocal(path) {
			continue
		}
		source := filepath.Join(users, path)
		if !exists(filepath.Join(source, ".git")) {
			problems = append(problems, fmt.Sprintf("the submodule %s is empty, as it is in your checkout; `git submodule update --init` there fills it for later tasks", path))
			continue
		}
		env := withSettings(nil, []setting{{section + ".url", source}, {section + ".active", "true"}, {"protocol.file.allow", "always"}})
		if _, err := repo.With(env...).Run(ctx, "submodule", "--quiet", "update", "--checkout", "--", path); err != nil {
			problems = append(problems, fmt.Sprintf("the submodule %s could not be checked out: %v", path, err))
			continue
		}
		problems = append(problems, fillSubmodules(ctx, repo.In(filepath.Join(repo.Dir, path)), source)...)
	}
	return problems
}

// IsSetUp reports whether the worktree's submodules and set-up have been seen to.
func (t *Tree) IsSetUp() bool { return t.record.IsSetUp }

// MarkSetUp records that they have.
func (t *Tree) MarkSetUp() error {
	t.record.IsSetUp = true
	return t.saveRecord()
}

// Disown records that what is uncommitted now, and was not before, was left by setup or a hook. Such a file is
// never committed unless it changes again. It returns the tracked ones, which it passes over if tracked is false.
func (t *Tree) Disown(ctx context.Context, before git.Uncommitted, tracked bool) (rewritten []string, err error) {
	status, err := t.Uncommitted(ctx)
	known := map[string]bool{}
	for _, path := range slices.Concat(before.Tracked, before.Untracked) {
		known[path] = true
	}
	rewritten = slices.DeleteFunc(status.Tracked, func(path string) bool { return known[path] })
	paths := slices.DeleteFunc(status.Untracked, func(path string) bool { return known[path] })
	if tracked {
		paths = append(paths, rewritten...)
	}
	if err != nil || len(paths) == 0 {
		return rewritten, err
	}
	for _, path := range paths {
		t.record.Own[path] = t.stamp(path)
	}
	return rewritten, t.saveRecord()
}

func (t *Tree) stamp(path string) string {
	info, err := os.Lstat(filepath.Join(t.Dir, path))
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (t *Tree) isOwn(path string) bool {
	stamp, known := t.record.Own[path]
	return known && (stamp == "" || stamp == t.stamp(path))
}

// Uncommitted is the work in the worktree that no commit holds. It leaves out what eki, setup or a hook put there.
func (t *Tree) Uncommitted(ctx context.Context) (git.Uncommitted, error) {
	status, err := t.Repo().Uncommitted(ctx)
	status.Tracked = slices.DeleteFunc(status.Tracked, t.isOwn)
	status.Untracked = slices.DeleteFunc(status.Untracked, t.isOwn)
	return status, err
}
