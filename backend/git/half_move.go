package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// UndoHalfMove puts back the files that a git had begun to replace when it was killed on its way from one commit to another.
// They would stop the move, and pass for the user's edits. Its locks must be gone.
func (r Repo) UndoHalfMove(ctx context.Context, from, to string) error {
	names, err := r.Differences(ctx, from, to)
	if err != nil {
		return err
	}
	staged, err := r.Records(ctx, "diff-index", "--cached", "-z", "--name-only", from, "--")
	if err != nil {
		return err
	}
	moved := map[string]bool{} // git writes the index last, so these are whole
	for _, name := range staged {
		moved[name] = true
	}
	var missing []string
	for _, name := range names {
		path := filepath.Join(r.Dir, name)
		if !moved[name] && r.begun(ctx, to, name) {
			os.Remove(path) // the move writes it again, or says that it cannot
		}
		if _, err := os.Lstat(path); err != nil {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 { // it fails for those that the index does not have, and goes on
		_, _ = r.Feed(ctx, strings.Join(missing, "\x00"), "checkout-index", "--quiet", "--index", "-z", "--stdin")
	}
	return nil
}

// begun reports whether a file holds nothing but the start, or all, of what a commit has there.
func (r Repo) begun(ctx context.Context, commit, name string) bool {
	path := filepath.Join(r.Dir, name)
	have, err := os.Readlink(path)
	if err != nil {
		var content []byte
		content, err = os.ReadFile(path)
		have = string(content)
	}
	if err != nil {
		return false
	}
	content, err := r.Command(ctx, "cat-file", "--filters", commit+":"+name).Output()
	return err == nil && strings.HasPrefix(string(content), have)
}
