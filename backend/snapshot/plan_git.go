package snapshot

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/machine"
)

// revertInGit takes back a change in a git directory. It never takes away work that has been committed, staged or stashed since.
func (p *planner) revertInGit(ctx context.Context, c change) {
	now, dir := p.next[c.Path], c.Git.Dir
	untouched := p.same(now, c.After)
	switch {
	case p.same(now, c.Before), c.Git.Part == gitObject && c.Before == nil:
	case c.Git.Shared:
		p.left[c.Path] = "a task or another worktree uses it; name it to undo it all the same"
	case c.Git.Part == gitFile, c.Before.lost():
		p.revert(ctx, c)
	case c.Git.Part == gitObject:
		if now == nil || untouched {
			p.set(c.Path, c.Before)
		}
	case c.Git.Part == gitTable && p.hasMoved(dir+"/reftable/tables.list"):
		p.left[c.Path] = "the refs have changed since"
	case c.Git.Part == gitHead && p.hasMoved(p.headRef(p.now, dir, p.commonDir(dir))):
		p.left[c.Path] = "its branch has moved since"
	case c.Git.Part == gitRef && !c.Git.CheckedOut && p.isCheckedOut(c) && untouched:
		p.left[c.Path] = "it is checked out"
	case c.Git.Part == gitLog && p.left[strings.Replace(c.Path, dir+"/logs/", dir+"/", 1)] != "":
	case c.Git.Part == gitIndex:
		p.revertIndex(ctx, c)
	case untouched:
		p.set(c.Path, c.Before)
	case c.Git.Part == gitStash:
		p.revertStash(c)
	case c.Git.Part == gitRef && c.Before != nil:
		was, _ := p.text(c.Before)
		p.left[c.Path] = fmt.Sprintf("it has moved since; it was at %.12s", strings.TrimSpace(was))
	default:
		p.left[c.Path] = "it has moved since"
	}
}

// commonDir is the git directory that has dir's refs.
func (p *planner) commonDir(dir string) string {
	if p.next[dir+"/commondir"] != nil {
		return filepath.Dir(filepath.Dir(dir))
	}
	return dir
}

func (p *planner) isCheckedOut(ref change) bool {
	if p.heads == nil { // every HEAD has been decided by the time of the first ref
		p.heads = p.checkedOut(p.next)
	}
	return p.heads[ref.Path] != ""
}

// hasMoved reports whether a path that the run changed is now as it was neither before nor after.
func (p *planner) hasMoved(path string) bool {
	c, changed := p.last[path]
	return changed && !p.same(p.now[path], c.After) && !slices.ContainsFunc(p.changes, func(c change) bool {
		return c.Path == path && p.same(p.now[path], c.Before)
	})
}

func (p *planner) revertIndex(ctx context.Context, c change) {
	now, common := p.next[c.Path], p.commonDir(c.Git.Dir)
	config := p.next[common+"/config"]
	switch {
	case p.sameIndex(ctx, now, c.Before, config):
	case p.headCommit(p.next, c.Git.Dir, common) != c.Git.Commit:
		p.left[c.Path] = "another commit is checked out now" // against which the old index would stage a revert
	case p.sameIndex(ctx, now, c.After, config):
		p.set(c.Path, c.Before)
	default:
		if merged := p.mergeIndex(ctx, c, now, config); merged == nil {
			p.left[c.Path] = "the same files have been staged since"
		} else if merged != now {
			p.next[c.Path], p.merged[c.Path] = merged, true
		}
	}
}

func (p *planner) revertStash(c change) {
	ref := c.Git.Dir + "/" + stashRef
	log, top := p.mergeStash(c, p.next[c.Path])
	delete(p.left, ref)
	if now, _ := p.text(p.next[c.Path]); now == log {
		p.set(ref, p.now[ref])
		return
	}
	p.next[c.Path], p.next[ref], p.merged[c.Path] = textEntry(c.Path, 0o644, log), textEntry(ref, 0o644, top+"\n"), true
	if log == "" {
		p.set(c.Path, nil)
		p.set(ref, nil)
	}
}

// removeNewRepositories removes each git directory that the run made, whole or not at all.
func (p *planner) removeNewRepositories(ctx context.Context) {
	var fresh []string
	for _, c := range p.changes {
		if c.Git.Whole == made && c.Path == c.Git.Dir {
			fresh = append(fresh, c.Path)
		}
	}
	for _, dir := range fresh {
		inside := p.next.where(func(e *entry) bool { return machine.Within(e.Path, dir) })
		if slices.ContainsFunc(inside, func(e *entry) bool { return p.isLaterWork(ctx, dir, e) }) {
			p.left[dir] = "the repository has been worked in since"
			continue
		}
		for _, e := range inside {
			p.set(e.Path, nil)
		}
	}
}

// isLaterWork reports whether an entry of a new repository has more to it than the run left there.
func (p *planner) isLaterWork(ctx context.Context, dir string, e *entry) bool {
	c, name := p.last[e.Path], nameIn(dir, e.Path)
	switch part := partOf(name, e.isDir()); {
	case e.lost():
		return e.Unsaved != special
	case part == gitIndex:
		return !p.sameIndex(ctx, e, c.After, p.now[dir+"/config"])
	case name == "packed-refs", gitFacts{Part: part}.quiet():
		return false
	}
	return !p.same(e, c.After)
}
