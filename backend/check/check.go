// Package check makes "check passed" a fact about one commit. It runs a task's check in a checkout that no agent has
// written to: the commit, the user's .worktreeinclude files, and what setup makes of those.
package check

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/worktree"
)

const repairMessage = "Apply the changes that the check made\n"

// Check is how one task's commits are checked.
type Check struct {
	Home           config.Home
	Task           *worktree.Tree
	Setup, Command string
	Origin         string // the user's own commit, which warms a checkout
	Base           string // where the task's work begins
	Env            []string
	// Trusted lets setup run unconfined on Origin. On an agent's work it never does.
	Trusted bool
	// Shell gives the guarded and confined shell for a checkout.
	Shell func(ctx context.Context, tree *worktree.Tree, env []string) (*worktree.Shell, error)
	// Sweep ends whatever a command has left running.
	Sweep func() error
}

// Result is what a check found.
type Result struct {
	// Commit is the one that was asked about, or one on top of it with the tracked files that the check changed.
	Commit string
	worktree.Ran
	Failure
	InSetup  bool // it was setup that failed, and the check did not run
	Warnings []string

	changed []string // tracked files that the check changed and setup did not
}

// Run checks a commit. It moves no ref, so it can be cut off and repeated.
func (c Check) Run(ctx context.Context, commit string) (Result, error) {
	return c.inCheckout(ctx, commit, func(in *checkout) (Result, error) {
		defer proc.KillPoint("task-check")
		result, err := in.check(ctx, "check", commit)
		if err != nil || len(result.changed) == 0 || result.TimedOut {
			return result, err
		}
		return in.repair(ctx, result)
	})
}

// RunOnBase checks the base as it is, whatever the check changes there.
func (c Check) RunOnBase(ctx context.Context) (Result, error) {
	return c.inCheckout(ctx, c.Base, func(in *checkout) (Result, error) { return in.check(ctx, "base-check", c.Base) })
}

func (c Check) inCheckout(ctx context.Context, commit string, run func(*checkout) (Result, error)) (Result, error) {
	in, err := c.takeCheckout()
	if err != nil {
		return Result{}, fmt.Errorf("make a checkout for the check: %w", err)
	}
	defer in.lock.Close()
	if err := in.warmFor(ctx, commit); err != nil {
		return Result{}, err
	}
	result, err := run(in)
	if err != nil {
		return Result{}, err
	}
	return result, in.finish(ctx)
}

// repair commits what the check changed, and checks that commit. What the check also changes on the base is churn, and
// is left out, unless the task touched that file and the change settles: a formatter's does, and a timestamp's does not.
func (in *checkout) repair(ctx context.Context, first Result) (Result, error) {
	saved, err := in.tree.Save(ctx, first.Commit, first.changed)
	if err != nil {
		return first, err
	}
	touched, err := in.tree.Shared().Differences(ctx, in.Base, first.Commit)
	if err != nil {
		return first, err
	}
	churn, err := in.churn(ctx)
	repairs := without(first.changed, without(churn, touched))
	if err != nil || len(repairs) == 0 {
		return first, err
	}
	commit, err := in.Task.CommitFrom(ctx, first.Commit, saved, repairs, repairMessage)
	if err != nil {
		return first, err
	}
	second, err := in.check(ctx, "check", commit)
	settled := without(repairs, second.changed)
	if len(settled) == 0 && len(without(repairs, churn)) == 0 {
		return first, err
	}
	if restless := without(repairs, settled); len(restless) > 0 {
		second.Warnings = append(second.Warnings, "its check changes these files every time that it runs: "+strings.Join(restless, ", "))
	}
	return second, err
}

// churn lists the files that the check changes or makes on the base. Tasks with the same base and check share the answer.
func (in *checkout) churn(ctx context.Context) (changed []string, err error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", in.Base, in.Setup, in.Command))
	path := filepath.Join(filepath.Dir(in.dir), fmt.Sprintf("churn-%.10x.json", key))
	if load(path, &changed) {
		return changed, nil
	}
	base, err := in.check(ctx, "base-check", in.Base)
	if err != nil || base.InSetup || base.TimedOut {
		return base.changed, err
	}
	status, err := in.tree.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	changed = slices.Concat(base.changed, status.Untracked)
	return changed, save(path, changed)
}

// check sets the checkout up for a commit, and runs the command there.
func (in *checkout) check(ctx context.Context, log, commit string) (result Result, err error) {
	defer func() {
		if !result.Passed() {
			result.Failure = Read(result.Ran)
		}
	}()
	if result, err = in.setUp(ctx, log+"-setup", commit); err != nil || result.InSetup || in.Command == "" {
		return result, err
	}
	bySetup, err := in.tree.Changed(ctx, commit)
	if err != nil {
		return result, err
	}
	if result.Ran, err = in.run(ctx, log, in.Command, false); err != nil {
		return result, err
	}
	changed, err := in.tree.Changed(ctx, commit)
	result.changed = without(changed, bySetup)
	return result, err
}

func (in *checkout) setUp(ctx context.Context, log, commit string) (Result, error) {
	whole, err := in.rewind(ctx, commit)
	result := Result{Commit: commit, Warnings: in.missing}
	if err != nil || in.Setup == "" {
		return result, err
	}
	result.Ran, err = in.run(ctx, log, in.Setup, false)
	if result.InSetup = !result.Passed(); err != nil || !result.InSetup || !in.Trusted || !whole {
		return result, err
	}
	// A trusted setup may need more than the sandbox gives. Then it fails there on the user's own commit too.
	if _, err := in.rewind(ctx, in.warm.Commit); err != nil {
		return result, err
	}
	if own, err := in.run(ctx, "base-setup", in.Setup, false); err != nil || own.Passed() {
		return result, err
	}
	_, err = in.rewind(ctx, commit)
	return Result{Commit: commit, Warnings: append(in.missing, fmt.Sprintf("its setup does not work in the sandbox and may not leave it on an "+
		"agent's work, so the check used what setup made on your commit %.10s", in.warm.Commit))}, err
}

func (in *checkout) run(ctx context.Context, log, script string, unconfined bool) (worktree.Ran, error) {
	env := environ.Set(in.Env, in.family().Marker)
	shell, err := in.Shell(ctx, in.tree, env)
	if err != nil {
		return worktree.Ran{}, err
	}
	defer shell.Close()
	if unconfined {
		shell = shell.Trusted(env)
	}
	ran, err := shell.Run(ctx, log, script)
	return ran, errors.Join(err, in.Sweep())
}

func without(all, some []string) []string {
	drop := make(map[string]bool, len(some))
	for _, name := range some {
		drop[name] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return drop[name] })
}

// load treats a file that cannot be read as missing: all of them only save time.
func load(path string, value any) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, value) == nil
}

func save(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600)
}
