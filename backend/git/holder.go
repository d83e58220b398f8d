package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Holder is a checkout that has a branch.
type Holder struct {
	Dir string
	// Rebasing means that the branch must not move: the rebase would move it back.
	Rebasing bool
}

// Holders lists the checkouts that have a branch. There is more than one only if somebody has forced that.
func (r Repo) Holders(ctx context.Context, branch string) (holders []Holder, err error) {
	records, err := r.Records(ctx, "worktree", "list", "--porcelain", "-z")
	var dir string
	for _, record := range records {
		if path, ok := strings.CutPrefix(record, "worktree "); ok {
			dir = path
		} else if record == "branch refs/heads/"+branch || record == "detached" {
			if checkout, there := checkoutAt(dir); there && (record != "detached" || checkout.rebases(branch)) {
				holders = append(holders, Holder{dir, record == "detached"})
			}
		}
	}
	return holders, err
}

func (c Checkout) rebases(branch string) bool {
	return slices.ContainsFunc([]string{"rebase-merge", "rebase-apply"}, func(folder string) bool {
		name, _ := os.ReadFile(filepath.Join(c.GitDir, folder, "head-name"))
		return string(name) == "refs/heads/"+branch+"\n"
	})
}

// MoveFiles takes a checkout's index and files from one commit to another, and moves no ref.
// It overwrites no edit and no untracked file, and accepts files that are already as they should be.
func (r Repo) MoveFiles(ctx context.Context, from, to string) error {
	added, err := r.Records(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", from, to)
	if err != nil {
		return err
	}
	// Git itself would overwrite those that are ignored.
	var taken []string
	for _, name := range added {
		for path := name; path != "."; path = filepath.Dir(path) {
			if info, err := os.Lstat(filepath.Join(r.Dir, path)); err == nil && (path == name || !info.IsDir()) {
				taken = append(taken, path)
			}
		}
	}
	for paths := range slices.Chunk(taken, 100) {
		others, err := r.With("GIT_LITERAL_PATHSPECS=1").Records(ctx, append([]string{"ls-files", "-z", "--others", "--"}, paths...)...)
		if err != nil {
			return err
		} else if len(others) > 0 {
			return fmt.Errorf("that would overwrite %s in %s; move it away", others[0], r.Dir)
		}
	}
	_, _ = r.Run(ctx, "update-index", "-q", "--ignore-submodules", "--refresh") // fails if there are edits
	if _, err := r.Run(ctx, "read-tree", "-m", "-u", from, to); err != nil {
		return fmt.Errorf("something in %s is in the way; commit or undo it (%w)", r.Dir, err)
	}
	return nil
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
