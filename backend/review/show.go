package review

import (
	"context"
	"slices"

	"eki/backend/api"
	"eki/backend/git"
)

const (
	maxPatch = 32 << 20
	// maxRivals bounds the trial merges of one review, which take about 10 ms each.
	maxRivals = 100
)

// Show gives a task's review with its whole diff, and changes nothing.
func (d Desk) Show(ctx context.Context, id string) (api.Review, error) {
	return d.ShowNew(ctx, id, api.Everything)
}

// ShowNew is Show with only what is new since the user accepted or last saw the task, if they have.
func (d Desk) ShowNew(ctx context.Context, id string, since api.Since) (api.Review, error) {
	it, err := d.load(ctx, id)
	if err != nil {
		return api.Review{}, err
	}
	review := api.Review{Task: it.task, Clashes: []api.Clash{}}
	if review.Corrections, err = d.Store.Corrections(ctx, id); err != nil || it.task.Head == "" {
		return review, err
	}
	shown, earlier := it.work(), git.Span{}
	switch since {
	case api.SinceAccepted:
		earlier = git.Span{Base: it.review.AcceptedBase, Head: it.task.Accepted}
	case api.SinceShown:
		earlier = git.Span{Base: it.review.ShownBase, Head: it.review.Shown}
	}
	if earlier.Head != "" && earlier.Head != it.task.Head {
		// What the parents brought is not new. If it conflicted, the diff from the markers is the resolution.
		review.Since = earlier.Head
		shown.Base, err = it.repo.Transplant(ctx, earlier, it.task.Base)
		if _, conflict := conflictIn(err); err != nil && !conflict {
			return review, err
		}
	}
	if review.Patch, review.Cut, err = it.repo.Patch(ctx, shown, maxPatch); err != nil || !whole(it.task) {
		return review, err
	}
	review.Clashes, err = it.clashes(ctx)
	return review, err
}

// clashes tries a merge with each open task beside this one that touches one of its files.
func (it *item) clashes(ctx context.Context) ([]api.Clash, error) {
	g, err := it.graph(ctx)
	if err != nil {
		return nil, err
	}
	above, below := g.above(it.task.ID), g.below(it.task.ID)
	spans := []git.Span{it.work()}
	rivals := slices.DeleteFunc(g.order, func(t api.Task) bool {
		return above[t.ID] || below[t.ID] || t.Repo != it.task.Repo || t.Onto != it.task.Onto || !started(t) || !whole(t)
	})
	clashes := []api.Clash{}
	if len(rivals) == 0 {
		return clashes, nil
	}
	for _, t := range rivals {
		spans = append(spans, git.Span{Base: t.Base, Head: t.Head})
	}
	touched, err := it.repo.Touched(ctx, spans)
	if err != nil {
		return nil, err
	}
	mine := map[string]bool{}
	for _, file := range touched[it.task.Head] {
		mine[file] = true
	}
	rivals = slices.DeleteFunc(rivals, func(t api.Task) bool {
		touched[t.ID] = slices.DeleteFunc(slices.Clone(touched[t.Head]), func(file string) bool { return !mine[file] })
		return len(touched[t.ID]) == 0
	})
	for _, t := range rivals[:min(len(rivals), maxRivals)] {
		// Against one's own parents only the patches count: the two may stand on different versions of them.
		if slices.Equal(t.After, it.task.After) && t.Base != it.task.Base {
			_, err = it.repo.Transplant(ctx, git.Span{Base: t.Base, Head: t.Head}, it.task.Head)
		} else {
			_, err = it.repo.MergeTree(ctx, it.task.Head, t.Head)
		}
		files, _ := conflictIn(err) // unrelated histories cannot be compared
		if files = slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(touched[t.ID], file) }); len(files) > 0 {
			clashes = append(clashes, api.Clash{Task: t.ID, Files: files})
		}
	}
	return clashes, nil
}

// Shown notes the commit that the user has seen. It is the one that accepting binds to.
func (d Desk) Shown(ctx context.Context, id string, seen api.Seen) (api.Progress, error) {
	return d.act(ctx, id, func(it *item) error {
		it.review.Shown, it.review.ShownBase = seen.Head, seen.Base
		return it.save(ctx, unchanged)
	})
}
