package git

import (
	"context"
	"io"
	"slices"
	"strings"
)

// Patch is a span's unified diff, in one form whatever the user's settings. Either end may be a tree.
// Past limit bytes it ends at a whole line, and cut is set.
func (r Repo) Patch(ctx context.Context, work Span, limit int) (patch string, cut bool, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var stderr strings.Builder
	cmd := r.With("GIT_DIFF_OPTS=").Command(ctx, "-c", "core.quotePath=false", "-c", "diff.suppressBlankEmpty=false",
		"diff-tree", "-r", "-p", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", work.Base, work.Head, "--")
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", false, err
	}
	out, err := io.ReadAll(io.LimitReader(stdout, int64(limit)+1))
	if patch = string(out); len(patch) > limit {
		stop()
		_ = cmd.Wait() // stopped on purpose
		return patch[:strings.LastIndexByte(patch, '\n')+1], true, nil
	}
	if failed := cmd.Wait(); failed != nil {
		return "", false, &Error{Args: []string{"diff-tree"}, Status: cmd.ProcessState.ExitCode(), Stderr: stderr.String(), cause: failed}
	}
	return patch, false, err
}

// SamePatch reports whether two spans add and remove the same bytes in the same files, wherever those now lie.
func (r Repo) SamePatch(ctx context.Context, one, other Span) (bool, error) {
	var changes [2][]string
	for i, work := range []Span{one, other} {
		lines, err := r.With("GIT_DIFF_OPTS=").Lines(ctx, "diff-tree", "-r", "-M", "-U0", "--binary", "--ignore-submodules=none", work.Base, work.Head, "--")
		if err != nil {
			return false, err
		}
		changes[i] = slices.DeleteFunc(lines, func(line string) bool {
			return strings.HasPrefix(line, "@@ ") || strings.HasPrefix(line, "index ") || strings.HasPrefix(line, "similarity index ")
		})
	}
	return slices.Equal(changes[0], changes[1]), nil
}

// Touched lists the paths that each span changes, by its head, in one process.
func (r Repo) Touched(ctx context.Context, spans []Span) (map[string][]string, error) {
	var pairs strings.Builder
	for _, work := range spans {
		pairs.WriteString(work.Head + " " + work.Base + "\n")
	}
	out, err := r.Feed(ctx, pairs.String(), "diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames")
	touched, head := map[string][]string{}, ""
	for records := split(out, 0); len(records) > 0; records = records[1:] {
		if records[0][0] != ':' {
			head = records[0]
		} else if records = records[1:]; len(records) > 0 {
			touched[head] = append(touched[head], records[0])
		} else {
			break
		}
	}
	return touched, err
}
