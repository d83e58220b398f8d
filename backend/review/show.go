package review

import (
	"context"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/pages/diffview"
	"eki/backend/stack"
	"eki/backend/task"
)

const maxPatch = 32 << 20

// Show gives a task's review with its whole diff, and changes nothing.
func (r Reviews) Show(ctx context.Context, id string) (api.Review, error) {
	return r.show(ctx, id, api.Everything)
}

// ShowNew is Show with the task's drift, and only what is new since the user accepted or last saw it, if they have.
func (r Reviews) ShowNew(ctx context.Context, id string, since api.Since) (api.Review, error) {
	review, err := r.show(ctx, id, since)
	if err != nil {
		return review, err
	}
	g, err := stack.LoadGraph(ctx, r.Store, id)
	if err == nil {
		measured := []task.Task{{Task: review.Task}}
		g.Measure(ctx, measured)
		review.Task = measured[0].Task
	}
	return review, err
}

func (r Reviews) show(ctx context.Context, id string, since api.Since) (api.Review, error) {
	b, err := stack.Open(ctx, r.Flow, id)
	if err != nil {
		return api.Review{}, err
	}
	review := api.Review{Clashes: []api.Clash{}}
	if review.Task = task.Views(b.Task)[0]; b.State == api.TaskBlocked { // any other is shown as it was when its diff was taken
		if review.Task, err = r.View(ctx, id); err != nil {
			return review, err
		}
	}
	if review.Corrections, err = r.Store.Corrections(ctx, id); err != nil || b.Head == "" {
		return review, err
	}
	shown, earlier := b.Span(), git.Span{}
	switch since {
	case api.SinceAccepted:
		earlier = git.Span{Base: b.Review.AcceptedBase, Head: b.Accepted}
	case api.SinceShown:
		earlier = git.Span{Base: b.Review.ShownBase, Head: b.Review.Shown}
	}
	if earlier.Head != "" && earlier.Head != b.Head {
		// What the parents brought is not new. If it conflicted, the diff from the markers is the resolution.
		review.Since = earlier.Head
		shown.Base, err = b.Git.Transplant(ctx, earlier, b.Base)
		if _, conflict := stack.ConflictIn(err); err != nil && !conflict {
			return review, err
		}
	}
	review.Patch, review.Cut, err = b.Git.Patch(ctx, shown, maxPatch)
	if review.Patch = diffview.AsUTF8(review.Patch); err != nil || !b.HandedIn() {
		return review, err
	}
	review.Clashes, err = r.clashes(ctx, b)
	return review, err
}

// Shown notes the commit that the user has seen. It is the one that accepting binds to.
func (r Reviews) Shown(ctx context.Context, id string, seen api.Seen) (api.Empty, error) {
	_, err := r.Apply(ctx, id, task.Shown(seen))
	return api.Empty{}, err
}
