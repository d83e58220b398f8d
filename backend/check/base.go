package check

import (
	"context"
	"path"
	"slices"
	"strings"
)

// Lacks guesses what a check that failed on the base was missing: files that git ignores in the user's checkout. It is "" if none seems to matter.
func (c Check) Lacks(ctx context.Context, failed Result) string {
	const most = 3
	ignored, _ := c.Task.NotIncluded(ctx) // only a hint
	said := output(failed.Ran) + "\n" + c.Setup + "\n" + c.Command
	var files []string
	for _, name := range ignored {
		folder, isFolder := strings.CutSuffix(name, "/")
		switch base := path.Base(name); {
		case isFolder && isDependencies(folder) && c.Setup == "":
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
