package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Holder is the folder in which a branch is checked out, or "".
func (r Repo) Holder(ctx context.Context, branch string) (string, error) {
	records, err := r.Records(ctx, "worktree", "list", "--porcelain", "-z")
	var dir string
	for _, record := range records {
		if path, ok := strings.CutPrefix(record, "worktree "); ok {
			dir = path
		} else if record == "branch refs/heads/"+branch {
			if _, missing := os.Stat(dir); missing == nil {
				return dir, nil
			}
		}
	}
	return "", err
}

// Underway names the git command that was started in the checkout and not finished, or is "".
func (c Checkout) Underway() string {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Lstat(filepath.Join(c.GitDir, sign[0])); err == nil {
			return sign[1]
		}
	}
	return ""
}

// Short abbreviates a commit's id for people.
func Short(id string) string { return id[:min(len(id), 8)] }
