package git

import (
	"context"
	"os"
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

// Short abbreviates a commit's id for people.
func Short(id string) string { return id[:min(len(id), 8)] }

// AsUser makes commits under the user's name, or under eki's if git knows of none.
func (r Repo) AsUser(ctx context.Context) Repo {
	if _, err := r.Run(ctx, "-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"); err != nil {
		return r.AsEki()
	}
	return r
}
