package snapshot

import (
	"slices"
	"strings"
	"testing"
)

const (
	records  = "M .git/ (git's own records)"
	sideWork = "git switch -qc side; echo s >s; git add s; git commit -qm side; git switch -q main\n"
	stashes  = "echo one >a; git stash -q; echo two >a; git stash -q\n"
	commit   = "echo x >a; git commit -qam agent\n"
	module   = "git init -qb main ../lib; echo l >../lib/l; git -C ../lib add .; git -C ../lib commit -qm lib\n" +
		"git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib\n"
)

func TestRepositoriesComeBack(t *testing.T) {
	for name, c := range map[string]struct{ setUp, ask, changes string }{
		"rm -rf .git":               {sideWork + stashes + "git gc -q; echo c >c; git add c", "rm -rf .git", "D .git/"},
		"a new history":             {sideWork, "rm -rf .git; git init -qb main; git add .; git commit -qm new", records + "; M .git/refs/heads/main; D .git/refs/heads/side"},
		"branch -D and stash clear": {sideWork + stashes, "git branch -qD side; git stash clear", records + "; D .git/refs/heads/side; D .git/refs/stash"},
		"the same, packed and pruned": {sideWork + stashes + "git tag -am v v1; git gc -q",
			"git branch -qD side; git tag -d v1; git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now",
			records + "; D .git/refs/heads/side; D .git/refs/stash; D .git/refs/tags/v1"},
		"a stash below the top":     {stashes, "git stash drop -q 'stash@{1}'", "M .git/refs/stash"},
		"a commit":                  {"", commit, records + "; M .git/index; M .git/refs/heads/main; M a"},
		"a new branch, packed":      {"", "git switch -qc target/x;" + commit + "git pack-refs --all", records + "; M .git/HEAD; M .git/index; A .git/refs/heads/target/x; M a"},
		"a branch becomes a folder": {"git branch x; git gc -q", "git branch -qD x; git branch x/y", records + "; M .git/refs/heads/x/; A .git/refs/heads/x/y"},
		"gc alone":                  {sideWork, "git gc -q", records},
		"git status alone":          {"", "touch a; git status", ""},
		"staged work":               {"echo staged >a; git add a; echo more >>a", "git reset -q --hard", records + "; M .git/index; M a"},
		"settings and hooks":        {"", "git config user.name x; echo exit >.git/hooks/pre-commit", "M .git/config; A .git/hooks/pre-commit"},
		"damage":                    {"git gc -q", "chmod -R u+w .git; for f in .git/packed-refs .git/index .git/objects/pack/*.pack; do echo x >$f; done", records + "; M .git/index; M .git/packed-refs; D .git/refs/heads/main"},
		"a merge half way":          {sideWork, "git merge -q --no-ff --no-commit side", records + "; A .git/MERGE_HEAD; A .git/MERGE_MODE; A .git/MERGE_MSG; M .git/index; A s"},
		"edits in a submodule":      {module + "echo mine >lib/l", "cd lib; echo x >l; git commit -qam x", "M .git/modules/lib/ (git's own records); M .git/modules/lib/index; M .git/modules/lib/refs/heads/main; M lib/l"},
		"a nested repository":       {"git clone -q . inner", "rm -rf inner", "D inner/.git/; D inner/a; D inner/b"},
		"a repository it made":      {"", "git clone -q . inner", "A inner/.git/; A inner/a; A inner/b"},
		"a worktree that it made":   {"", "git worktree add -q inner", records + "; A .git/refs/heads/inner; A .git/worktrees/inner/; A inner/.git; A inner/a; A inner/b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newWorld(t, repository+c.setUp).roundTrip(c.ask, c.changes)
		})
	}
}

func TestAGitDirectoryOutsideTheFolder(t *testing.T) {
	t.Run("linked worktree", func(t *testing.T) {
		w := newWorld(t, repository+sideWork+"git worktree add -q ../linked")
		w.dir = w.top + "/linked"
		w.roundTrip(commit+"git branch -qD side", "M TOP/work/.git/ (git's own records); M TOP/work/.git/refs/heads/linked; D TOP/work/.git/refs/heads/side; "+
			"M TOP/work/.git/worktrees/linked/ (git's own records); M TOP/work/.git/worktrees/linked/index; M a")
	})
	t.Run("submodule", func(t *testing.T) {
		w := newWorld(t, repository+module)
		w.dir += "/lib"
		w.roundTrip("rm -rf ../.git/modules/lib l", "D TOP/work/.git/modules/lib/; D l")
	})
}

func TestAnIndexOfSHA256IsMerged(t *testing.T) {
	w := newWorld(t, "git init -q --object-format=sha256; touch a b; git add a; git commit -qm start")
	w.ask(commit)
	w.sh("git add b")
	w.expect("left", w.undo().Left, "")
	w.expect("git says", strings.Fields(w.sh("git log --format=%s; git status --short")), "start; A; b")
}

func TestWorkInGitSinceTheRunIsKept(t *testing.T) {
	const mine = "echo mine >mine; git add mine; git commit -qm mine\n"
	const look = "git log --format=%s; git branch --show-current; git status --short; git stash list --format=%s; git fsck --no-dangling"
	for name, c := range map[string]struct{ setUp, ask, since, left, want string }{
		"a commit on top":            {"", commit, mine, ".git/index: another commit; .git/refs/heads/main: it has moved", "mine; agent; start; main;  M a"},
		"a commit of its edits":      {"", "echo x >a", "git commit -qam mine", "", "mine; start; main;  M a"},
		"a commit of what it staged": {"echo mine >a", "git add a", "git commit -qm mine", ".git/index: another commit", "mine; start; main"},
		"a commit on its branch": {"", "git switch -qc new;" + commit, mine,
			".git/HEAD: its branch has moved; .git/index: another commit; .git/refs/heads/new: it has moved", "mine; agent; start; new;  M a"},
		"a switch to its branch":         {"", "git branch new", "git switch -q new", ".git/refs/heads/new: it is checked out", "start; new"},
		"git status":                     {"", commit, "touch a b; git status", "", "start; main"},
		"other files staged":             {"", "echo c >c; git add c; git rm -q b;" + commit, "echo mine >mine; git add mine", "", "start; main; A  mine"},
		"a stash":                        {"echo one >a; git stash push -qm one", "git stash clear", "echo two >a; git stash push -qm two", "", "start; main; On main: two; On main: one"},
		"a gc":                           {mine, "git reset -q --hard HEAD~", "git reflog expire --expire=now --all; git gc -q --prune=now", "", "mine; start; main"},
		"a commit in its new repository": {"rm -rf .git", "git init -qb main; git add .; git commit -qm agent", mine, ".git/: the repository has been worked in", "mine; agent; main"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, repository+c.setUp)
			w.ask(c.ask)
			w.sh(c.since)
			left, wanted := w.undo().Left, slices.DeleteFunc(strings.Split(c.left, "; "), func(s string) bool { return s == "" })
			if !slices.EqualFunc(left, wanted, strings.HasPrefix) {
				t.Errorf("left %q", left)
			}
			w.expect("git says", strings.Split(w.sh(look), "\n"), c.want)
			w.expect("steps of a second undo", w.undo().Steps, "")
		})
	}
}

func TestWorkInOtherWorktreesMeanwhileIsKept(t *testing.T) {
	w := newWorld(t, repository+"git worktree add -q ../other")
	w.ask("echo x >b; git worktree add -qb eki/task ../task; for dir in ../other ../task; do cd $dir;" + commit + "done")
	const others = "for dir in ../other ../task; do git -C $dir status --short; git -C $dir log -1 --format=%s; done"
	got := w.undo()
	w.expect("steps", got.Steps, "M b")
	w.expect("the others", strings.Fields(w.sh(others)), "agent; agent")
	if len(got.Left) != 2 {
		t.Errorf("left %q", got.Left)
	}
	w.undo(".git/refs/heads/other")
	w.expect("the named branch", strings.Fields(w.sh("git log --format=%s other")), "start")
}

func TestGitObeysNothingThatTheAgentWrote(t *testing.T) {
	w := newWorld(t, repository+"echo node_modules >.gitignore")
	w.ask(`seq 0 9 >a; git add a; mkdir node_modules; printf '#!/bin/sh\ntouch %s/obeyed\n' "$(dirname "$PWD")" >run; chmod +x run
		echo '* filter=x diff=x merge=x' >.gitattributes
		for hook in reference-transaction post-index-change; do cp run .git/hooks/$hook; done
		for key in core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.external merge.x.driver; do git config $key "$PWD/run"; done`)
	w.sh("echo mine >>a")
	w.save("2")
	if _, _, err := w.Patch(t.Context(), "1", nil); err != nil || len(w.undo().Merged) != 1 {
		t.Errorf("no merge, or %v", err)
	}
	w.sh("test ! -e ../obeyed")
}
