package check

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"eki/backend/machine"
)

// warmth describes the copy, beside a checkout, of the untracked files that were made on a commit of the user's own.
// Each check starts from that copy and never from another check's leavings, so no task's work can decide another's check.
type warmth struct {
	Commit  string // "" if there is no copy
	Setup   string
	Trusted bool
	Made    []string // by setup
	Command string   // the check that filled Caches, which no other check gets
	Caches  []string

	Builder string    // the last check that left a build cache; its next use is worth warming for
	Rewound time.Time // by the disk's clock: a file that has not changed since is still as in the copy
	Busy    bool
}

// warmFor makes a new copy on the task's origin, if that would serve a commit better than the one that there is.
func (in *checkout) warmFor(ctx context.Context, commit string) error {
	builds := in.Command != "" && in.warm.Builder == in.Command
	lacksCaches := builds && in.warm.Command != in.Command
	if usable, err := in.fit(ctx, in.warm.Commit, commit); err != nil || usable.setup && in.current() && !lacksCaches {
		return err
	}
	if usable, err := in.fit(ctx, in.Origin, commit); err != nil || !usable.setup || in.Setup == "" && !builds {
		return err
	}
	in.warm = warmth{Setup: in.Setup, Trusted: in.Trusted, Builder: in.warm.Builder, Busy: true}
	// From nothing: an unconfined setup must find no file that a check has written.
	if err := in.saveWarmth(); err != nil {
		return err
	}
	if err := errors.Join(in.tree.Remove(), machine.RemoveAll(in.file("warm"))); err != nil {
		return err
	}
	if _, err := in.rewind(ctx, in.Origin); err != nil {
		return err
	}
	if in.Setup != "" {
		if ran, err := in.run(ctx, "base-setup", in.Setup, in.Trusted); err != nil || !ran.Passed() {
			return err // the task may be the one that mends it
		}
	}
	return in.fill(ctx, builds)
}

func (in *checkout) current() bool { return in.warm.Setup == in.Setup && in.warm.Trusted == in.Trusted }

// fill copies what setup has made, and then the caches that the check builds.
func (in *checkout) fill(ctx context.Context, builds bool) (err error) {
	if in.warm.Made, err = in.copyOut(ctx, func(name string) bool { return !in.tree.Includes(name) }); err != nil {
		return err
	}
	if builds {
		if _, err := in.run(ctx, "base-check", in.Command, false); err != nil {
			return err
		}
		in.warm.Command = in.Command
		if in.warm.Caches, err = in.copyOut(ctx, in.isNewCache); err != nil {
			return err
		}
	}
	in.warm.Commit = in.Origin
	if !builds { // otherwise the check may have changed what setup made
		in.warm.Rewound, err = in.diskTime()
	}
	return errors.Join(err, in.saveWarmth())
}

func (in *checkout) copyOut(ctx context.Context, wanted func(name string) bool) ([]string, error) {
	names, err := in.tree.Untracked(ctx)
	names = slices.DeleteFunc(names, func(name string) bool { return !wanted(name) })
	for _, name := range names {
		to := filepath.Join(in.file("warm"), name)
		if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
			return nil, err
		}
		if err := mirror(filepath.Join(in.tree.Dir, name), to, time.Time{}); err != nil {
			return nil, err
		}
	}
	return names, err
}

// rewind leaves the checkout with a commit and what of the copy suits it. It reports whether that is all that setup made.
func (in *checkout) rewind(ctx context.Context, commit string) (whole bool, err error) {
	usable, err := in.fit(ctx, in.warm.Commit, commit)
	if err != nil {
		return false, err
	}
	var keep []string
	if usable.setup && in.current() {
		keep = slices.DeleteFunc(slices.Clone(in.warm.Made), usable.spoils)
		if whole = len(keep) == len(in.warm.Made); in.warm.Command == in.Command {
			keep = append(keep, slices.DeleteFunc(slices.Clone(in.warm.Caches), usable.spoils)...)
		}
	}
	if err := in.tree.Reset(ctx, commit, keep); err != nil {
		return false, err
	}
	for _, name := range keep {
		to := filepath.Join(in.tree.Dir, name)
		if parent, _ := filepath.EvalSymlinks(filepath.Dir(to)); parent != filepath.Dir(to) { // the commit has no such folder
			continue
		}
		if err := mirror(filepath.Join(in.file("warm"), name), to, in.warm.Rewound); err != nil {
			return false, err
		}
	}
	if in.warm.Rewound, err = in.diskTime(); err == nil {
		in.missing, err = in.tree.Complete(ctx)
	}
	return whole, errors.Join(err, in.saveWarmth())
}

// finish notes whether the check built a cache, and marks the checkout as at rest.
func (in *checkout) finish(ctx context.Context) error {
	names, err := in.tree.Untracked(ctx)
	if in.warm.Busy = false; slices.ContainsFunc(names, in.isNewCache) {
		in.warm.Builder = in.Command
	}
	return errors.Join(err, in.saveWarmth())
}

func (in *checkout) diskTime() (time.Time, error) {
	if err := os.WriteFile(in.file("now"), []byte("\n"), 0o600); err != nil {
		return time.Time{}, err
	}
	return changeTime(in.file("now"))
}

// fitness says how far what was made on one commit can serve another.
type fitness struct {
	setup   bool // nothing that setup is known to read differs
	deleted bool
	changed []string
}

func (in *checkout) fit(ctx context.Context, from, to string) (f fitness, err error) {
	if from == "" {
		return f, nil
	}
	if known, err := in.tree.Shared().Resolve(ctx, from); known == "" { // git has collected it
		return f, err
	}
	records, err := in.tree.Shared().Records(ctx, "diff-tree", "-r", "-z", "--name-status", from, to)
	for pair := range slices.Chunk(records, 2) {
		f.deleted, f.changed = f.deleted || pair[0] == "D", append(f.changed, pair[1])
	}
	f.setup = !slices.ContainsFunc(f.changed, func(name string) bool { return isManifest(name) || mentions(in.Setup, name) })
	return f, err
}

// spoils reports whether a copied path could hide a fault of the commit: a generated file can outlive its source.
func (f fitness) spoils(name string) bool {
	kind, _ := machine.BuiltIn(name)
	return f.deleted && kind != machine.Dependencies && kind != machine.Cache ||
		slices.ContainsFunc(f.changed, func(changed string) bool { return machine.Within(changed, name) })
}

func mentions(script, name string) bool {
	words := strings.FieldsFunc(script, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()<>'\"=", r) })
	return slices.ContainsFunc(words, func(word string) bool { return matches(word, name) || path.Base(word) == path.Base(name) })
}

// isNewCache takes only caches whose tool checks them against the source. Maven's target, which has no tag, is not one.
func (in *checkout) isNewCache(name string) bool {
	folder := filepath.Join(in.tree.Dir, name)
	kind, _ := machine.BuiltIn(folder)
	return kind == machine.Cache && (path.Base(name) != "target" || machine.TaggedAsCache(folder)) && !slices.Contains(in.warm.Made, name)
}

func isManifest(name string) bool {
	return matches(`*.lock *.lockb *-lock.* *.lockfile package.json npm-shrinkwrap.json pnpm-workspace.yaml .npmrc .yarnrc* *.patch
		go.mod go.sum go.work Cargo.toml pyproject.toml setup.py setup.cfg *requirements*.txt Pipfile environment.y*ml Gemfile *.gemspec
		composer.json mix.exs pom.xml *.gradle *.gradle.kts Package.swift Package.resolved Podfile pubspec.yaml *.csproj
		Makefile GNUmakefile makefile justfile Justfile Taskfile.y*ml .gitignore .tool-versions`, path.Base(name))
}

func matches(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matched, _ := path.Match(path.Clean(pattern), name)
		return matched
	})
}
