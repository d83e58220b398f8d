package git

import (
	"context"
	"fmt"
	"strings"
)

// Resolve returns the id of the commit that rev names, or "" if it names none.
func (r Repo) Resolve(ctx context.Context, rev string) (string, error) {
	id, err := r.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if Status(err) == 1 {
		return "", nil
	}
	return id, err
}

// IsAncestor reports whether descendant's history holds ancestor. A commit is its own ancestor.
func (r Repo) IsAncestor(ctx context.Context, ancestor, descendant string) (bool, error) {
	_, err := r.Run(ctx, "merge-base", "--is-ancestor", ancestor, descendant)
	if Status(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// Refs maps the full name of each ref under the prefixes, or of every ref, to its object id.
func (r Repo) Refs(ctx context.Context, prefixes ...string) (map[string]string, error) {
	lines, err := r.Lines(ctx, append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, prefixes...)...)
	refs := make(map[string]string, len(lines))
	for _, line := range lines {
		id, name, _ := strings.Cut(line, " ")
		refs[name] = id
	}
	return refs, err
}

// SetRefs points each ref at its id in one transaction. An empty id deletes the ref.
func (r Repo) SetRefs(ctx context.Context, refs map[string]string) error {
	if len(refs) == 0 {
		return nil
	}
	var script strings.Builder
	for name, id := range refs {
		if id == "" {
			fmt.Fprintf(&script, "delete %s\n", name)
		} else {
			fmt.Fprintf(&script, "update %s %s\n", name, id)
		}
	}
	_, err := r.Feed(ctx, script.String(), "update-ref", "--stdin")
	return err
}

// AsEki makes commits under eki's own name, so that they need no identity from the user.
func (r Repo) AsEki() Repo {
	return r.With("GIT_AUTHOR_NAME=eki", "GIT_AUTHOR_EMAIL=eki@localhost",
		"GIT_COMMITTER_NAME=eki", "GIT_COMMITTER_EMAIL=eki@localhost")
}
