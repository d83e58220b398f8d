package stack

import (
	"context"
	"fmt"
	"strings"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/task"
)

// takeTheirs adds to the task what others have pushed to its published branch. It returns what prevents that, or "".
func (b *Branch) takeTheirs(ctx context.Context, g *Graph, theirs api.Seen) (obstacle string, err error) {
	at := b.Review.Publication
	if theirs.Head == "" || theirs.Base != at.Pushed { // none, or taken in already
		return "", nil
	}
	to, err := b.withTheirs(ctx, g, git.Span(theirs))
	if _, conflict := ConflictIn(err); conflict || err == nil && to.Head == "" {
		return fmt.Sprintf("what somebody else has pushed to %s conflicts with its later changes; take it in with "+
			"`git pull --no-rebase %s %[1]s` in the shell of `eki review %[3]s`", at.Name, at.Remote, b.ID), nil
	} else if err != nil {
		return "", err
	}
	commits, err := b.Git.Lines(ctx, "log", "--no-show-signature", "--reverse", "--format=%h %s (%an)", theirs.Head, "--not", theirs.Base, to.Base, "--")
	if err != nil {
		return "", err
	}
	if obstacle, err = b.move(ctx, task.Move{To: to.Head, Base: to.Base, Theirs: theirs.Head}); obstacle == "" && err == nil {
		b.Say("%s", strings.Join(append([]string{"took in what was pushed to " + at.Name}, commits...), "\n  "))
	}
	return obstacle, err
}

// withTheirs is the task's work together with theirs, or no work if the two cannot be told apart.
func (b *Branch) withTheirs(ctx context.Context, g *Graph, theirs git.Span) (to git.Span, err error) {
	if pulled, err := b.Git.IsAncestor(ctx, theirs.Head, b.Head); pulled && b.Head != theirs.Base || err != nil {
		return b.Span(), err
	}
	if onTop, err := b.Git.IsAncestor(ctx, b.Head, theirs.Head); onTop || b.Head == theirs.Base {
		to.Head = theirs.Head
		to.Base, err = b.baseOf(ctx, g, theirs.Head)
		return to, err
	} else if err != nil {
		return to, err
	}
	// The task has moved on since its push, so their commits are copied. A rebase or merge of theirs would bring others along.
	odd, err := b.Git.Run(ctx, "rev-list", "--merges", theirs.Base+".."+theirs.Head, "--")
	if onTop, _ := b.Git.IsAncestor(ctx, theirs.Base, theirs.Head); !onTop || odd != "" || err != nil {
		return to, err
	}
	to.Base = b.Base
	to.Head, err = b.Git.Replay(ctx, theirs, b.Head)
	return to, err
}
