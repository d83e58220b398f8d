package check

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/machine"
)

// Lacks guesses what a check that failed on the base was missing: files that git ignores in the user's checkout. It is "" if none seems to matter.
func (c Check) Lacks(ctx context.Context, failed Result) string {
	const most = 3
	ignored, _ := c.Task.NotIncluded(ctx) // only a hint
	said := output(failed.Ran) + "\n" + c.Setup + "\n" + c.Command
	var files []string
	for _, name := range ignored {
		folder, isFolder := strings.CutSuffix(name, "/")
		kind, _ := machine.BuiltIn(folder)
		switch base := path.Base(name); {
		case isFolder && kind == machine.Dependencies && c.Setup == "":
			return "your checkout has " + folder + ", which git ignores; setup in .eki.toml installs it in eki's checkouts"
		case isFolder:
		case strings.Contains(said, base):
			files = slices.Insert(files, 0, name)
		case matches(".env .env.* *.env .envrc *.local.*", base):
			files = append(files, name)
		}
	}
	if len(files) == 0 {
		return ""
	}
	return "it ran without your " + strings.Join(files[:min(len(files), most)], ", ") + ", which git ignores; a line in .worktreeinclude brings such a file along"
}

// Pass is the record that a base has passed. A failure is never recorded, since eki cannot see every fix, such as a database that was started.
type Pass string

// BasePass holds for as long as the commit, the commands, the included files and the given settings stay the same.
func (c Check) BasePass(ctx context.Context, settings ...any) (Pass, error) {
	repo, key := c.Task.Shared().Dir, sha256.New()
	fmt.Fprintf(key, "%q %q %q %t %v", c.Base, c.Setup, c.Command, c.Trusted, settings)
	included, err := c.Task.Included(ctx)
	for _, name := range included {
		if info, err := os.Stat(filepath.Join(repo, name)); err == nil {
			fmt.Fprintf(key, "%q %d %d", name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return Pass(filepath.Join(Folder(c.Home, repo), fmt.Sprintf("passed-%.10x.json", key.Sum(nil)))), err
}

// Known reports whether it has been remembered.
func (p Pass) Known() bool { return load(string(p), new(bool)) }

// Remember keeps it until the checkouts are cleaned.
func (p Pass) Remember() error { return save(string(p), true) }
