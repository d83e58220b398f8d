package git

import (
	"context"
	"errors"
	"strings"
)

// Span is the work between two commits.
type Span struct{ Base, Head string }

// Transplant applies a span's whole change to another commit, without a checkout, and returns the tree.
// With a *ConflictError the tree still comes back, holding conflict markers.
func (r Repo) Transplant(ctx context.Context, work Span, onto string) (string, error) {
	// Two throwaway children of the base make it the merge base, whatever the real history.
	var sides [2]string
	for i, side := range []string{onto, work.Head} {
		var err error
		if sides[i], err = r.AsEki().Run(ctx, "commit-tree", "--no-gpg-sign", "-p", work.Base, "-m", "side", side+"^{tree}"); err != nil {
			return "", err
		}
	}
	out, err := r.Records(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", sides[0], sides[1])
	switch {
	case err == nil:
		return out[0], nil
	case Status(err) == 1 && len(out) > 0:
		return out[0], &ConflictError{Files: out[1:]}
	}
	return "", err
}

// Replay is a rebase that touches no checkout, ref or setting, so that being cut off leaves nothing
// behind. It returns the new head or a *ConflictError. Commits that become empty are dropped.
func (r Repo) Replay(ctx context.Context, work Span, onto string) (string, error) {
	whole, err := r.Transplant(ctx, work, onto)
	if err != nil {
		return "", err
	}
	commits, err := r.Lines(ctx, "rev-list", "--reverse", "--first-parent", work.Base+".."+work.Head)
	if err != nil {
		return "", err
	}
	tip, tree, from := onto, "", work.Base
	for _, commit := range commits {
		tree, err = r.Transplant(ctx, Span{from, commit}, tip)
		if _, conflict := errors.AsType[*ConflictError](err); conflict {
			return r.Squash(ctx, work, whole, onto) // a later commit undoes the conflict
		}
		if err != nil {
			return "", err
		}
		if tip, err = r.recommit(ctx, commit, tree, tip); err != nil {
			return "", err
		}
		from = commit
	}
	if tree != whole {
		return r.Squash(ctx, work, whole, onto)
	}
	return tip, nil
}

// Squash commits a tree on a parent, with the author and message of the span's first commit.
func (r Repo) Squash(ctx context.Context, work Span, tree, parent string) (string, error) {
	commits, err := r.Lines(ctx, "rev-list", "--reverse", "--first-parent", work.Base+".."+work.Head)
	if err != nil {
		return "", err
	}
	return r.recommit(ctx, append(commits, work.Head)[0], tree, parent)
}

// recommit copies a commit's people and message to a new tree and parent. It returns the parent if the tree is its own.
func (r Repo) recommit(ctx context.Context, model, tree, parent string) (string, error) {
	if before, err := r.Run(ctx, "rev-parse", parent+"^{tree}"); err != nil || before == tree {
		return parent, err
	}
	author, committer, message, err := r.credits(ctx, model)
	if err != nil {
		return "", err
	}
	return r.With(author...).With(committer...).Feed(ctx, message, "commit-tree", "--no-gpg-sign", "-p", parent, tree)
}

// credits gives a commit's people, as variables for git, and its message.
func (r Repo) credits(ctx context.Context, commit string) (author, committer []string, message string, err error) {
	out, err := r.Run(ctx, "log", "-1", "--no-show-signature", "--encoding=UTF-8", "--date=raw",
		"--format=%an%x00%ae%x00%ad%x00%cn%x00%ce%x00%B", commit, "--")
	if err != nil {
		return nil, nil, "", err
	}
	field := strings.SplitN(out, "\x00", 6)
	return []string{"GIT_AUTHOR_NAME=" + field[0], "GIT_AUTHOR_EMAIL=" + field[1], "GIT_AUTHOR_DATE=@" + field[2]},
		[]string{"GIT_COMMITTER_NAME=" + field[3], "GIT_COMMITTER_EMAIL=" + field[4]}, field[5], nil
}

// Holds reports whether a commit already has a span's work: as history, or as content after a squash or rebase.
func (r Repo) Holds(ctx context.Context, commit string, work Span) (bool, error) {
	if merged, err := r.IsAncestor(ctx, work.Head, commit); merged || err != nil {
		return merged, err
	}
	tree, err := r.Transplant(ctx, work, commit)
	if _, conflict := errors.AsType[*ConflictError](err); conflict {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	own, err := r.Run(ctx, "rev-parse", commit+"^{tree}")
	return own == tree, err
}
