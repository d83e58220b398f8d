package git

import (
	"context"
	"strings"
)

// Uncommitted is how a working tree differs from its HEAD. Paths start at the checkout's root.
type Uncommitted struct {
	Head      string   // "" before the first commit
	Tracked   []string // changed, staged, deleted or in conflict
	Untracked []string // a nested repository ends in a slash
}

// Uncommitted reads the status of the given paths, or of all, in one process. It does not look inside submodules.
func (r Repo) Uncommitted(ctx context.Context, paths ...string) (Uncommitted, error) {
	records, err := r.With("GIT_LITERAL_PATHSPECS=1").Records(ctx, append([]string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=dirty", "--",
	}, paths...)...)
	var found Uncommitted
	for _, record := range records {
		switch record[0] {
		case '#':
			if id, ok := strings.CutPrefix(record, "# branch.oid "); ok && id != "(initial)" {
				found.Head = id
			}
		case '1':
			found.Tracked = append(found.Tracked, strings.SplitN(record, " ", 9)[8])
		case 'u':
			found.Tracked = append(found.Tracked, strings.SplitN(record, " ", 11)[10])
		case '?':
			found.Untracked = append(found.Untracked, record[2:])
		}
	}
	return found, err
}

// Config is every setting in effect, by key, in the order git read them. Sections and names are in lower case.
type Config map[string][]string

// Config reads the settings; args may name another source, such as --file.
func (r Repo) Config(ctx context.Context, args ...string) (Config, error) {
	records, err := r.Records(ctx, append([]string{"config", "--list", "-z"}, args...)...)
	settings := Config{}
	for _, record := range records {
		key, value, _ := strings.Cut(record, "\n")
		settings[key] = append(settings[key], value)
	}
	return settings, err
}

// Last is the value that wins, or "".
func (c Config) Last(key string) string {
	if values := c[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Differences lists the files that differ between two commits.
func (r Repo) Differences(ctx context.Context, from, to string) ([]string, error) {
	return r.Records(ctx, "diff-tree", "-r", "-z", "--name-only", from, to)
}
