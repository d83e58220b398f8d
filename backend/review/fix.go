package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/store"
	"eki/backend/worktree"
)

// inspect lists the user's uncommitted edits, or says why git is not at rest in the worktree.
func (it *item) inspect(ctx context.Context) (edits []string, astray string, err error) {
	if !it.tree.Exists() {
		return nil, "", nil
	}
	if _, err := it.tree.Open(ctx); err != nil {
		return nil, "", err
	}
	if astray = it.tree.Astray(ctx); astray != "" {
		return nil, fmt.Sprintf("%s; `git status` in %s says how to go on", astray, it.tree.Dir), nil
	}
	edits, err = it.tree.Edits(ctx)
	return edits, "", err
}

func (it *item) describeEdits(edits []string) string {
	return fmt.Sprintf("%s has uncommitted edits (%s)", it.tree.Dir, some(edits))
}

// takeHandFix records whatever the user has done to the branch. It returns what keeps eki's hands off the worktree, or "".
func (it *item) takeHandFix(ctx context.Context, g *graph, commitEdits bool) (obstacle string, err error) {
	if err := it.mendMove(ctx); err != nil {
		return "", err
	}
	if _, err := it.finishMove(ctx); err != nil { // one that is still due is planned again
		return "", err
	}
	edits, obstacle, err := it.inspect(ctx)
	if len(edits) > 0 && it.movedFromOutside(ctx) {
		if err := it.tree.Repo().MoveFiles(ctx, it.task.Head, "HEAD"); err != nil {
			return "its files cannot follow its branch: " + err.Error(), nil //nolint:nilerr // an obstacle, not a failure
		}
		edits, obstacle, err = it.inspect(ctx)
	}
	if err != nil || obstacle != "" {
		return obstacle, err
	}
	if own, err := it.leftByAgent(ctx, edits); own || err != nil {
		return "", err
	}
	if len(edits) > 0 && !commitEdits {
		obstacle = it.describeEdits(edits) + "; commit or undo them"
	} else if len(edits) > 0 {
		if err := it.tree.CommitEdits(ctx, "Adjust "+some(edits)); err != nil {
			return "", err
		}
	}
	switch tip, err := it.repo.Resolve(ctx, it.branch()); {
	case err != nil:
		return "", err
	case tip == "":
		it.say("its branch was gone, and has been put back")
		return obstacle, it.repo.SetRefs(ctx, map[string]string{it.branch(): it.task.Head})
	case tip != it.task.Head:
		return obstacle, it.recordFix(ctx, g, tip)
	}
	return obstacle, nil
}

// movedFromOutside reports whether the branch has left the worktree's files behind. Committing those would undo the move.
func (it *item) movedFromOutside(ctx context.Context) bool {
	tip, _ := it.repo.Resolve(ctx, it.branch())
	last, _ := it.tree.Repo().Run(ctx, "rev-list", "--walk-reflogs", "-1", "HEAD", "--") // the log can be switched off
	return tip != "" && tip != it.task.Head && last != "" && last != tip
}

// leftByAgent reports whether a task that failed midway has not been touched since: its loose ends are no hand fix.
func (it *item) leftByAgent(ctx context.Context, edits []string) (bool, error) {
	if whole(it.task) {
		return false, nil
	}
	runs, err := worktree.LoadHistory(ctx, it.Store, it.task.Runs)
	if err != nil || len(runs) > 0 && runs[len(runs)-1].OnlyChecks() {
		return false, err
	}
	ended := runs.AgentLeft()
	for _, name := range edits {
		if info, err := os.Lstat(filepath.Join(it.tree.Dir, name)); err == nil && info.ModTime().After(ended) {
			return false, nil
		}
	}
	out, err := it.repo.Run(ctx, "for-each-ref", "--format=%(objectname) %(committerdate:unix)", it.branch())
	tip, date, _ := strings.Cut(out, " ")
	committed, _ := strconv.ParseInt(date, 10, 64)
	return tip == it.task.Head || committed < ended.Unix(), err
}

func (it *item) recordFix(ctx context.Context, g *graph, tip string) error {
	base, err := it.baseOf(ctx, g, tip)
	if err != nil {
		return err
	}
	before, now, rebased := it.task.Head, git.Span{Base: base, Head: tip}, base != it.task.Base
	same := false
	if rebased {
		if same, err = it.repo.SamePatch(ctx, it.work(), now); err != nil {
			return err
		}
		before, err = it.repo.Replay(ctx, it.work(), base)
		if _, resolved := conflictIn(err); resolved || same {
			it.say("rebased by hand")
			return it.adopt(ctx, now, same, "was rebased")
		} else if err != nil {
			return err
		}
	}
	subject, err := it.repo.Run(ctx, "log", "-1", "--no-show-signature", "--format=%s", tip, "--")
	if err == nil {
		err = it.tree.Hold(ctx, before, tip)
	}
	if err != nil {
		return err
	}
	if it.review.Shown == "" { // so that accepting shows what has been taken in
		it.review.Shown, it.review.ShownBase = it.task.Head, it.task.Base
	}
	it.say("recorded your fix, %s %s", git.Short(tip), subject)
	return it.adopt(ctx, now, false, "was fixed by hand", func(tx *store.Tx) error {
		return tx.AddCorrection(ctx, api.Correction{Task: it.task.ID, Kind: api.HandFix, Comment: subject, Before: before, After: tip})
	})
}

// baseOf is where the task's own work begins under a tip that the user made, perhaps by a rebase or merge of their own.
func (it *item) baseOf(ctx context.Context, g *graph, tip string) (string, error) {
	wanted, _ := g.wantedBase(ctx, it.repo, it.task) // parents that conflict give no candidate
	candidates := []string{it.task.Base, it.review.Resolving, wanted}
	atFoot := len(g.openParents(it.task)) == 0 && it.task.Onto != ""
	if atFoot {
		for _, target := range []string{"refs/heads/" + it.task.Onto, it.task.Onto + "@{upstream}"} {
			fork, _ := it.repo.Run(ctx, "merge-base", tip, target) // it may not exist
			candidates = append(candidates, fork)
		}
	}
	best := ""
	for _, candidate := range candidates {
		if candidate == "" || candidate == best || candidate == tip && candidate != wanted {
			continue
		}
		under, err := it.repo.IsAncestor(ctx, candidate, tip)
		if err != nil {
			return "", err
		}
		if older, _ := it.repo.IsAncestor(ctx, candidate, cmp.Or(best, candidate)); under && (best == "" || !older) {
			best = candidate
		}
	}
	if best != "" && best != it.task.Base && best != wanted && atFoot {
		return best, it.save(ctx, func(t *api.Task) { t.Origin = best })
	}
	return cmp.Or(best, it.task.Base), nil
}

// adopt makes a span the task's work. If its patch is the same, what the user saw or accepted still stands.
func (it *item) adopt(ctx context.Context, now git.Span, same bool, happened string, also ...func(*store.Tx) error) error {
	old := it.task.Head
	if err := cmp.Or(it.tree.Hold(ctx, old), it.tree.Pin(ctx, now.Base, now.Head)); err != nil {
		return err
	}
	marked, err := it.markedFiles(ctx, now.Head)
	if err != nil {
		return err
	}
	if len(marked) > 0 {
		it.review.Markers = now.Head
	}
	if same && it.review.Shown == old {
		it.review.Shown, it.review.ShownBase = now.Head, now.Base
	}
	if same {
		it.review.Restacked = map[string][]string{now.Head: append(it.review.Restacked[old], old)}
	}
	accepted := it.task.Accepted
	if same && accepted == old && !it.review.SentBack {
		accepted, it.review.AcceptedBase = now.Head, now.Base
	}
	it.review.Move, it.review.Resolving = store.Move{}, ""
	return it.save(ctx, func(t *api.Task) {
		t.Base, t.Head, t.Accepted, t.Conflicts, t.Stale = now.Base, now.Head, accepted, marked, unsettled
		t.State, t.Reason = it.standing(t), ""
		if len(marked) > 0 {
			t.State, t.Stale = api.TaskFailed, ""
			t.Reason = fmt.Sprintf("conflict markers are left in %s; remove them in %s, or `eki rework %s TEXT`", some(marked), it.tree.Dir, t.ID)
		}
	}, append(also, it.markDescendants(ctx, happened))...)
}

// markedFiles lists those of the task's conflicting files that have conflict markers in a commit.
func (it *item) markedFiles(ctx context.Context, commit string) ([]string, error) {
	if len(it.task.Conflicts) == 0 {
		return nil, nil
	}
	files, err := it.repo.With("GIT_LITERAL_PATHSPECS=1").Records(ctx, slices.Concat(
		[]string{"grep", "-lzE", "--no-color", "^(<<<<<<<|>>>>>>>) ", commit, "--"}, it.task.Conflicts)...)
	if git.Status(err) == 1 {
		return nil, nil
	}
	for i, file := range files {
		files[i] = strings.TrimPrefix(file, commit+":")
	}
	return files, err
}

// some names the first few files.
func some(files []string) string {
	const most = 3
	var names []string
	for _, file := range files[:min(len(files), most)] {
		names = append(names, path.Base(file))
	}
	if len(files) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(files)-most)
	}
	return strings.Join(names, ", ")
}
