package stack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/task"
	"eki/backend/worktree"
)

// Inspect lists the user's uncommitted edits, or says why git is not at rest in the worktree.
func (b *Branch) Inspect(ctx context.Context) (edits []string, busy string, err error) {
	if !b.Tree.Exists() {
		return nil, "", nil
	}
	if _, err := b.Tree.Open(ctx); err != nil {
		return nil, "", err
	}
	if busy = b.Tree.GitProblem(ctx); busy != "" {
		return nil, fmt.Sprintf("%s; `git status` in %s says how to go on", busy, b.Tree.Dir), nil
	}
	edits, err = b.Tree.Edits(ctx)
	return edits, "", err
}

func (b *Branch) describeEdits(edits []string) string {
	return fmt.Sprintf("%s has uncommitted edits (%s)", b.Tree.Dir, task.Some(edits))
}

// Untaken says what git has of the task that the store does not, or is "".
func (b *Branch) Untaken(ctx context.Context) (string, error) {
	edits, busy, err := b.Inspect(ctx)
	if err != nil || busy != "" {
		return busy, err
	} else if len(edits) > 0 {
		return b.describeEdits(edits), nil
	}
	tip, err := b.Git.Resolve(ctx, b.ref())
	if tip != b.Head && tip != "" {
		return "its branch has moved", err
	}
	return "", err
}

// HandOver commits and records a hand fix, so that an agent can have the worktree.
func (b *Branch) HandOver(ctx context.Context) error {
	g, err := LoadGraph(ctx, b.flow.Store, b.ID)
	if err != nil {
		return err
	}
	obstacle, err := b.takeHandFix(ctx, g, true)
	if obstacle == "" && err == nil {
		obstacle, err = b.lentOut(ctx)
	}
	if obstacle != "" {
		return api.Refuse("%s", obstacle)
	}
	return err
}

// takeHandFix records whatever the user has done to the branch. It returns what keeps eki's hands off the worktree, or "".
func (b *Branch) takeHandFix(ctx context.Context, g *Graph, commitEdits bool) (obstacle string, err error) {
	if err := b.mendMove(ctx); err != nil {
		return "", err
	}
	if _, err := b.finishMove(ctx); err != nil { // one that is still due is planned again
		return "", err
	}
	edits, obstacle, err := b.Inspect(ctx)
	if len(edits) > 0 && b.movedFromOutside(ctx) {
		if err := b.Tree.Repo().MoveFiles(ctx, b.Head, "HEAD"); err != nil {
			return "its files cannot follow its branch: " + err.Error(), nil //nolint:nilerr // an obstacle, not a failure
		}
		edits, obstacle, err = b.Inspect(ctx)
	}
	if err != nil || obstacle != "" {
		return obstacle, err
	}
	if own, err := b.leftByAgent(ctx, edits); own || err != nil {
		return "", err
	}
	if len(edits) > 0 && !commitEdits {
		obstacle = b.describeEdits(edits) + "; commit or undo them"
	} else if len(edits) > 0 {
		if err := b.Tree.CommitEdits(ctx, "Adjust "+task.Some(edits)); err != nil {
			return "", err
		}
	}
	switch tip, err := b.Git.Resolve(ctx, b.ref()); {
	case err != nil:
		return "", err
	case tip == "":
		b.Say("its branch was gone, and has been put back")
		return obstacle, b.Git.SetRefs(ctx, map[string]string{b.ref(): b.Head})
	case tip != b.Head:
		return obstacle, b.recordFix(ctx, g, tip)
	}
	return obstacle, nil
}

// movedFromOutside reports whether the branch has left the worktree's files behind. Committing those would undo the move.
func (b *Branch) movedFromOutside(ctx context.Context) bool {
	tip, _ := b.Git.Resolve(ctx, b.ref())
	last, _ := b.Tree.Repo().Run(ctx, "rev-list", "--walk-reflogs", "-1", "HEAD", "--") // the log can be switched off
	return tip != "" && tip != b.Head && last != "" && last != tip
}

// leftByAgent reports whether a task that failed midway has not been touched since: its loose ends are no hand fix.
func (b *Branch) leftByAgent(ctx context.Context, edits []string) (bool, error) {
	if b.HandedIn() {
		return false, nil
	}
	runs, err := worktree.LoadHistory(ctx, b.flow.Store, b.Runs)
	if err != nil || len(runs) > 0 && runs[len(runs)-1].OnlyChecks() {
		return false, err
	}
	ended := runs.AgentLeft()
	for _, name := range edits {
		if info, err := os.Lstat(filepath.Join(b.Tree.Dir, name)); err == nil && info.ModTime().After(ended) {
			return false, nil
		}
	}
	out, err := b.Git.Run(ctx, "for-each-ref", "--format=%(objectname) %(committerdate:unix)", b.ref())
	tip, date, _ := strings.Cut(out, " ")
	committed, _ := strconv.ParseInt(date, 10, 64)
	return tip == b.Head || committed < ended.Unix(), err
}

func (b *Branch) recordFix(ctx context.Context, g *Graph, tip string) error {
	base, err := b.baseOf(ctx, g, tip)
	if err != nil {
		return err
	}
	before := b.Head
	if base != b.Base {
		same, err := b.Git.SamePatch(ctx, b.Span(), git.Span{Base: base, Head: tip})
		if err != nil {
			return err
		}
		before, err = b.Git.Replay(ctx, b.Span(), base)
		if _, resolved := ConflictIn(err); resolved || same {
			b.Say("rebased by hand")
			return b.adopt(ctx, task.Moved{Base: base, Head: tip, SamePatch: same, How: task.AncestorRebased})
		} else if err != nil {
			return err
		}
	}
	subject, err := b.Git.Run(ctx, "log", "-1", "--no-show-signature", "--format=%s", tip, "--")
	if err == nil {
		err = b.Tree.Hold(ctx, before, tip)
	}
	if err != nil {
		return err
	}
	b.Say("recorded your fix, %s %s", git.Short(tip), subject)
	fix := &api.Correction{Task: b.ID, Kind: api.HandFix, Comment: subject, Before: before, After: tip}
	return b.adopt(ctx, task.Moved{Base: base, Head: tip, Fix: fix, How: task.AncestorFixed})
}

// baseOf is where the task's own work begins under a tip that the user made, perhaps by a rebase or merge of their own.
func (b *Branch) baseOf(ctx context.Context, g *Graph, tip string) (string, error) {
	wanted, _ := g.wantedBase(ctx, b.Git, b.Task) // parents that conflict give no candidate
	candidates, ofTarget := []string{b.Base, b.Review.Resolving, wanted}, map[string]bool{}
	fork := func(args ...string) string {
		commit, _ := b.Git.Run(ctx, slices.Concat([]string{"merge-base"}, args, []string{tip})...) // there may be none
		candidates = append(candidates, commit)
		return commit
	}
	// Whatever a parent's branch has or once had is not this task's, though eki never saw it and the parent is merged.
	for _, id := range b.After {
		if parent := g.tasks[id]; parent.Head != "" {
			fork(parent.Head)
			fork("refs/heads/" + parent.Branch)
			fork("--fork-point", "refs/heads/"+parent.Branch)
		}
	}
	if len(g.openParents(b.Task)) == 0 {
		targets, err := ReadTargets(ctx, b.Git, b.Task)
		if err != nil {
			return "", err
		}
		for _, ref := range slices.Sorted(maps.Keys(targets.tips)) {
			ofTarget[fork(ref)] = true
		}
	}
	best := ""
	for _, candidate := range candidates {
		if candidate == "" || candidate == best || candidate == tip && candidate != wanted {
			continue
		}
		under, err := b.Git.IsAncestor(ctx, candidate, tip)
		if err != nil {
			return "", err
		}
		if older, _ := b.Git.IsAncestor(ctx, candidate, cmp.Or(best, candidate)); under && (best == "" || !older) {
			best = candidate
		}
	}
	if best != "" && best != b.Base && best != wanted && ofTarget[best] {
		return best, b.change(ctx, task.NewOrigin(best))
	}
	return cmp.Or(best, b.Base), nil
}

// adopt makes other commits the task's work, having put the old ones under a ref.
func (b *Branch) adopt(ctx context.Context, now task.Moved) (err error) {
	if err := b.Tree.Hold(ctx, b.Head); err != nil {
		return err
	}
	if err := b.Tree.Pin(ctx, now.Base, now.Head); err != nil {
		return err
	}
	if now.Marked, err = b.markedFiles(ctx, now.Head); err != nil {
		return err
	}
	now.Worktree = b.Tree.Dir
	return b.change(ctx, now)
}

// markedFiles lists those of the task's conflicting files that have conflict markers in a commit.
func (b *Branch) markedFiles(ctx context.Context, commit string) ([]string, error) {
	if len(b.Conflicts) == 0 {
		return nil, nil
	}
	files, err := b.Git.With("GIT_LITERAL_PATHSPECS=1").Records(ctx, slices.Concat(
		[]string{"grep", "-lzE", "--no-color", "^(<<<<<<<|>>>>>>>) ", commit, "--"}, b.Conflicts)...)
	if git.Status(err) == 1 {
		return nil, nil
	}
	for i, file := range files {
		files[i] = strings.TrimPrefix(file, commit+":")
	}
	return files, err
}
