package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// ConflictError lists the files in which two commits cannot be merged.
type ConflictError struct{ Files []string }

func (e *ConflictError) Error() string { return "conflict in " + strings.Join(e.Files, ", ") }

// MergeTree merges two commits without a checkout. It returns the tree, or a *ConflictError.
func (r Repo) MergeTree(ctx context.Context, ours, theirs string) (string, error) {
	out, err := r.Records(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	switch {
	case err == nil:
		return out[0], nil
	case Status(err) == 1 && len(out) > 0: // a bad revision exits 1 too, but prints no tree
		return "", &ConflictError{Files: out[1:]}
	}
	return "", err
}

// Join returns one commit that holds all the given ones, or a *ConflictError.
// The same commits in the same order always give the same id.
func (r Repo) Join(ctx context.Context, commits ...string) (string, error) {
	joined := commits[0]
	for _, next := range commits[1:] {
		var err error
		if joined, err = r.joinTwo(ctx, joined, next); err != nil {
			return "", err
		}
	}
	return joined, nil
}

func (r Repo) joinTwo(ctx context.Context, ours, theirs string) (string, error) {
	switch base, err := r.Run(ctx, "merge-base", ours, theirs); {
	case err != nil:
		return "", err
	case base == ours:
		return theirs, nil
	case base == theirs:
		return ours, nil
	}
	tree, err := r.MergeTree(ctx, ours, theirs)
	if err != nil {
		return "", err
	}
	date, err := r.Run(ctx, "log", "-1", "--no-show-signature", "--format=%cI", ours, theirs, "--")
	if err != nil {
		return "", err
	}
	return r.AsEki().With("GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date).
		Run(ctx, "commit-tree", "--no-gpg-sign", "-p", ours, "-p", theirs, "-m", "Join parent tasks", tree)
}

// MergeText merges two edits of a text. It reports false if they overlap.
func MergeText(ctx context.Context, base, ours, theirs string) (string, bool, error) {
	dir, err := os.MkdirTemp("", "eki-merge")
	if err != nil {
		return "", false, err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string]string{"base": base, "ours": ours, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return "", false, err
		}
	}
	if _, err := (Repo{Dir: dir}).Run(ctx, "merge-file", "--quiet", "ours", "base", "theirs"); Status(err) > 0 {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	merged, err := os.ReadFile(filepath.Join(dir, "ours"))
	return string(merged), err == nil, err
}
