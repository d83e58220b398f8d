package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Patch is a record's changes at or below the paths. Those of text files are in the form that `git apply`
// takes; any other is a line that starts with "#".
func (s Store) Patch(ctx context.Context, name string, paths []string) (patch []byte, changed []string, err error) {
	f, r, err := s.openRecord(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	changes, err := r.Scope.choose(r.Changes, paths)
	changed = lines(changes)
	var notes []string
	var files bytes.Buffer
	for _, c := range changes {
		if c.Needed || s.writeFilePatch(&files, c) {
			continue
		}
		if _, listed := slices.BinarySearchFunc(changed, c.line(), compareLines); listed {
			notes = append(notes, c.line()+s.remark(c))
		}
	}
	for _, note := range sortedLines(notes) {
		patch = fmt.Appendf(patch, "# %s\n", note)
	}
	return append(patch, files.Bytes()...), changed, err
}

// remark is what can be said of a change that has no lines to show.
func (s Store) remark(c change) string {
	say := func(describe func(*entry) string) string {
		var states []string
		for _, e := range []*entry{c.Before, c.After} {
			if e != nil {
				states = append(states, describe(e))
			}
		}
		return " (" + strings.Join(states, " → ") + ")"
	}
	switch {
	case c.Git.Whole != "" || c.Git.quiet() || c.label() == label(c.Git.Dir+"/"+stashRef, false) || c.Git.Part == gitIndex || c.Git.Part == gitTable:
		return ""
	case c.Git.Part == gitRef, c.Git.Part == gitHead:
		return say(func(e *entry) string {
			text, _ := s.text(e)
			if name, ok := strings.CutPrefix(strings.TrimSpace(text), "ref: "); ok {
				return label(name, false)
			}
			return label(fmt.Sprintf("%.12s", strings.TrimSpace(text)), false)
		})
	}
	return say(func(e *entry) string {
		switch {
		case e.isFile():
			return fmt.Sprintf("%d bytes, mode %o", e.Stamp.Size, e.Mode.Perm())
		case e.Mode.Type() == fs.ModeSymlink:
			return "link to " + label(e.Text, false)
		case e.lost():
			return e.Unsaved.String()
		}
		return fmt.Sprintf("folder, mode %o", e.Mode.Perm())
	})
}

// writeFilePatch reports whether the change is one of lines of text.
func (s Store) writeFilePatch(to *bytes.Buffer, c change) bool {
	if c.Git.Part != gitFile || c.Git.Whole != "" || c.Git.Shared {
		return false
	}
	names := [2]string{label("a/"+c.Path, false), label("b/"+c.Path, false)}
	header := fmt.Sprintf("diff --git %s %s\n", names[0], names[1])
	var texts [2]string
	for i, e := range []*entry{c.Before, c.After} {
		var ok bool
		if texts[i], ok = s.text(e); e == nil {
			names[i] = "/dev/null"
		} else if !ok || strings.ContainsRune(texts[i], 0) {
			return false
		}
	}
	if texts[0] == texts[1] {
		return false
	}
	switch mode := gitMode(cmp.Or(c.After, c.Before)); {
	case c.Before == nil:
		header += "new file mode " + mode + "\n"
	case c.After == nil:
		header += "deleted file mode " + mode + "\n"
	case gitMode(c.Before) != mode:
		header += "old mode " + gitMode(c.Before) + "\nnew mode " + mode + "\n"
	}
	hunks, err := udiff.ToUnified(names[0], names[1], texts[0], udiff.Lines(texts[0], texts[1]), udiff.DefaultContextLines)
	if err == nil {
		to.WriteString(header + hunks)
	}
	return err == nil
}

func gitMode(e *entry) string {
	if e.Mode&0o100 != 0 {
		return "100755"
	}
	return "100644"
}
