package review

import (
	"context"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/pages/diffview"
	"eki/backend/store"
)

const maxPatch = 32 << 20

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
	review.Patch, review.Cut, err = it.repo.Patch(ctx, shown, maxPatch)
	if review.Patch = diffview.AsUTF8(review.Patch); err != nil || !whole(it.task) {
		return review, err
	}
	review.Clashes, err = it.clashes(ctx)
	return review, err
}

// Shown notes the commit that the user has seen. It is the one that accepting binds to.
func (d Desk) Shown(ctx context.Context, id string, seen api.Seen) (api.Progress, error) {
	return d.act(ctx, id, func(it *item) error {
		if it.review.Shown == seen.Head && it.review.ShownBase == seen.Base {
			return nil
		}
		// The task itself stays untouched, or its page would be written again.
		it.review.Shown, it.review.ShownBase = seen.Head, seen.Base
		return d.Store.Write(ctx, func(tx *store.Tx) error { return tx.SaveReview(ctx, id, it.review) })
	})
}
