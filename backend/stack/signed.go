package stack

import (
	"context"

	"eki/backend/api"
	"eki/backend/task"
)

// TakeSigned puts copies of the task's commits in their place. They have the same files, so its check and acceptance stand.
func (b *Branch) TakeSigned(ctx context.Context, copies api.Signed) error {
	if b.Head == copies.Head {
		return nil
	}
	untaken, err := b.Untaken(ctx)
	if err != nil {
		return err
	}
	if untaken != "" || b.Head != copies.From || !b.State.Finished() || b.Unsettled() != "" {
		return api.Refuse("%s has changed since this promote was planned; run `eki promote` again", b.ID)
	}
	for old, copied := range map[string]string{b.Base: copies.Base, b.Head: copies.Head} {
		if files, err := b.Git.Differences(ctx, old, copied); err != nil {
			return err
		} else if len(files) > 0 {
			return api.Refuse("%.8s is no copy of %.8s: they differ in %s", copied, old, task.Some(files))
		}
	}
	stuck, err := b.move(ctx, task.Move{To: copies.Head, Base: copies.Base, Copy: true})
	if stuck != "" {
		return api.Refuse("%s was not signed: %s", b.ID, stuck)
	}
	return err
}
