package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Signs reports whether the user has git sign their commits.
func (r Repo) Signs(ctx context.Context) bool {
	on, _ := r.Run(ctx, "config", "--type=bool", "commit.gpgsign") // it may not be set
	return on == "true"
}

// Copies maps commits to others that have the same files, author and message.
type Copies map[string]string

// Of is a commit's copy or, if it has none, the commit.
func (c Copies) Of(commit string) string { return cmp.Or(c[commit], commit) }

// Copy adds to copies the commits of a range whose parents have been copied. With sign, it also copies those
// without a signature, and signs every copy, which may ask the user for a passphrase. It moves no ref.
func (r Repo) Copy(ctx context.Context, copies Copies, sign bool, revisions ...string) error {
	commits, err := r.Lines(ctx, slices.Concat([]string{"rev-list", "--reverse", "--topo-order", "--parents"}, revisions, []string{"--"})...)
	if err != nil {
		return err
	}
	for _, line := range commits {
		ids := strings.Fields(line)
		raw, err := r.Run(ctx, "cat-file", "commit", ids[0])
		if err != nil {
			return err
		}
		header, _, _ := strings.Cut(raw, "\n\n")
		due := sign && !strings.Contains(header, "\ngpgsig")
		args := []string{"commit-tree", "--no-gpg-sign", ids[0] + "^{tree}"}
		for _, parent := range ids[1:] {
			due, args = due || copies[parent] != "", append(args, "-p", copies.Of(parent))
		}
		if !due {
			continue
		}
		author, committer, message, err := r.credits(ctx, ids[0])
		if err != nil {
			return err
		}
		if sign { // a forge verifies a signature against the committer, who must be the user
			args[1], committer = "--gpg-sign", nil
		}
		if copies[ids[0]], err = r.With(author...).With(committer...).Feed(ctx, message, args...); err != nil {
			return err
		}
	}
	return nil
}
