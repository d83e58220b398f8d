package snapshot

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/machine"
)

// gitFacts is what a change means to the repository that it lies in. It is zero for any other file.
type gitFacts struct {
	Dir   string // the innermost git directory around it
	Part  gitPart
	Whole string // made or destroyed, if that happened to all of Dir
	// Shared means that another worktree or one of eki's tasks may have made the change.
	Shared     bool
	CheckedOut bool   // a ref: some worktree had it checked out before
	Commit     string // the index: what HEAD was before
}

const made, destroyed = "made", "destroyed"

// gitPart is a kind of file in a git directory. The values are stored, and are in the order of undoing.
type gitPart uint8

const (
	gitFile   gitPart = iota // such as the config or a hook
	gitObject                // never removed, since a later commit may need it
	gitNote                  // bookkeeping, such as ORIG_HEAD or a folder
	gitTable                 // the refs of the reftable format, which are undone all together or not at all
	gitHead
	gitRef
	gitStash // the stash's log, which is the list of its entries
	gitLog
	gitIndex
)

const stashRef = "refs/stash"

// quiet changes are listed as one, and are not worth a word if they cannot be undone.
func (g gitFacts) quiet() bool {
	return g.Part == gitObject || g.Part == gitNote || g.Part == gitLog || g.Shared && g.Part != gitRef && g.Part != gitTable
}

func partOf(name string, dir bool) gitPart {
	top, _, _ := strings.Cut(name, "/")
	switch {
	case top == "objects", top == "lfs", strings.HasPrefix(top, "sharedindex."):
		return gitObject
	case dir:
		return gitNote
	case top == "reftable":
		return gitTable
	case top == "refs":
		return gitRef
	case name == "logs/"+stashRef:
		return gitStash
	case top == "logs":
		return gitLog
	case name == "HEAD":
		return gitHead
	case name == "index":
		return gitIndex
	case slices.Contains([]string{"ORIG_HEAD", "FETCH_HEAD", "AUTO_MERGE", "COMMIT_EDITMSG", "gc.log", "gc.pid", "info/refs"}, name):
		return gitNote
	}
	return gitFile
}

// gitDirs maps each git directory to the one that has its refs: itself, unless it is a linked worktree's.
func (l listing) gitDirs() map[string]string {
	dirs := map[string]string{}
	for path, e := range l {
		dir, ok := strings.CutSuffix(path, "/HEAD")
		switch {
		case !ok || !e.isFile():
		case l[dir+"/commondir"] != nil:
			dirs[dir] = filepath.Dir(filepath.Dir(dir))
		case l[dir+"/objects"] != nil && l[dir+"/refs"] != nil:
			dirs[dir] = dir
		}
	}
	return dirs
}

// repositories is what two listings say of the git directories in them.
type repositories struct {
	*folder
	before, after listing
	dirs          map[string]string // see gitDirs
	wasOut, isOut map[string]string // see checkedOut
}

// inGitTerms gives changes their facts, drops those that mean nothing to git, and adds the objects that the rest need.
func (f *folder) inGitTerms(ctx context.Context, changes []change, before, after listing) (kept []change) {
	if len(changes) == 0 {
		return nil
	}
	r := repositories{f, before, after, before.gitDirs(), f.checkedOut(before), f.checkedOut(after)}
	maps.Copy(r.dirs, after.gitDirs())
	needs, holdsChange := map[string]bool{}, map[string]bool{}
	for _, c := range slices.Backward(changes) { // what is in a folder comes first
		if c.Git = r.factsOf(c); c.Git.Dir != "" && r.meansNothing(ctx, c, holdsChange[c.Path]) {
			continue
		}
		kept, holdsChange[filepath.Dir(c.Path)] = append(kept, c), true
		if c.Git.Part >= gitTable {
			needs[r.dirs[c.Git.Dir]+"/objects"] = true
		}
	}
	slices.Reverse(kept)
	if slices.ContainsFunc(kept, func(c change) bool { return c.Git.Shared }) { // the tables then hold that work's refs too
		for i, c := range kept {
			kept[i].Git.Shared = c.Git.Shared || c.Git.Part == gitTable && c.Git.Whole == ""
		}
	}
	return append(kept, f.neededObjects(needs, before, after)...)
}

func (r repositories) factsOf(c change) gitFacts {
	dir := c.Path
	for r.dirs[dir] == "" {
		if r.scope.isTree(dir) {
			return gitFacts{}
		}
		dir = filepath.Dir(dir)
	}
	name := nameIn(dir, c.Path)
	facts := gitFacts{Dir: dir, CheckedOut: r.wasOut[c.Path] != ""}
	facts.Part = partOf(name, (c.Before == nil || c.Before.isDir()) && (c.After == nil || c.After.isDir()))
	if facts.Part == gitIndex {
		facts.Commit = r.headCommit(r.before, dir, r.dirs[dir])
	}
	switch {
	case r.after[dir] == nil:
		facts.Whole = destroyed
	case r.before[dir] == nil && !r.worksElsewhere(dir):
		facts.Whole = made
	case c.After != nil: // what has been deleted can always come back
		facts.Shared = r.isShared(dir, strings.TrimPrefix(name, "logs/"))
	}
	return facts
}

func nameIn(dir, path string) string { return strings.TrimPrefix(path[len(dir):], "/") }

func (r repositories) isShared(dir, name string) bool {
	switch user := r.isOut[dir+"/"+name]; {
	case user != "":
		return r.worksElsewhere(user)
	case strings.HasPrefix(name, "refs/eki/"), strings.HasPrefix(name, "refs/heads/eki/"):
		return true
	}
	return (r.dirs[dir] != dir || name == "HEAD" || name == "index") && r.worksElsewhere(dir)
}

// worksElsewhere reports whether a git directory belongs to a worktree outside the scope.
func (r repositories) worksElsewhere(dir string) bool {
	if path := r.scope.abs(dir); path == r.scope.GitDir || r.dirs[dir] == dir {
		return path == r.scope.CommonDir && path != r.scope.GitDir
	}
	worktree, _ := r.text(r.after[dir+"/gitdir"])
	if !filepath.IsAbs(worktree) {
		worktree = filepath.Join(r.scope.abs(dir), worktree)
	}
	return !machine.Within(worktree, r.scope.Root) || machine.Within(worktree, r.scope.Hidden...)
}

func (r repositories) meansNothing(ctx context.Context, c change, holdsChange bool) bool {
	switch name := nameIn(c.Git.Dir, c.Path); {
	case strings.HasSuffix(name, ".lock"): // some git's, or a sandbox's; bringing it back would stop the next one
		return true
	case name == "packed-refs": // its refs are listed one by one, unless it is damaged
		_, before := r.packedRefs(c.Before)
		_, after := r.packedRefs(c.After)
		return before && after
	case c.Git.Whole != "":
		return false
	case c.Git.Part == gitIndex:
		return r.sameIndex(ctx, c.Before, c.After, r.before[r.dirs[c.Git.Dir]+"/config"])
	case c.Before != nil:
		return false
	case c.After.isDir():
		return !holdsChange && !strings.HasPrefix(name, "rebase-")
	default: // Claude Code's sandbox leaves these, to keep commands from making them
		return filepath.Base(name) == ".claude-sandbox-noreplace" || c.After.Stamp.Size == 0 &&
			slices.Contains([]string{"config.worktree", "objects/info/alternates", "info/attributes", "info/grafts", "shallow"}, name)
	}
}

// neededObjects keeps hold of the objects that old refs lead to, which a later `git gc` may prune.
func (f *folder) neededObjects(stores map[string]bool, before, after listing) (needed []change) {
	for store := range stores {
		for _, e := range before.where(func(e *entry) bool { return machine.Within(e.Path, store) && !machine.Within(e.Path, store+"/info") }) {
			if !e.lost() && f.same(e, after[e.Path]) {
				needed = append(needed, change{Path: e.Path, Before: e, After: e, Needed: true, Git: gitFacts{Dir: filepath.Dir(store), Part: gitObject}})
			}
		}
	}
	return needed
}
