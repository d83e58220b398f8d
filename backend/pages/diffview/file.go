package diffview

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// File is the change to one file.
type File struct {
	Number    int    // counts from 1 through the diff
	Path      string // the new one, unless the file is deleted
	From      string // where it was renamed or copied from
	Status    string // added, deleted, renamed, copied or modified
	Mode      string // what is special about its mode
	Binary    bool
	Generated bool
	Plain     bool // some of it has no colours, because the diff is too long

	Added, Deleted int64

	hunks []hunk
}

type hunk struct {
	heading string
	lines   []line
}

func newFile(parsed *gitdiff.File, number int) *File {
	file := &File{
		Number: number, Path: visible(cmp.Or(parsed.NewName, parsed.OldName)),
		Status: "modified", Mode: describeMode(parsed), Binary: parsed.IsBinary,
	}
	switch {
	case parsed.IsNew:
		file.Status = "added"
	case parsed.IsDelete:
		file.Status = "deleted"
	case parsed.IsRename:
		file.Status, file.From = "renamed", visible(parsed.OldName)
	case parsed.IsCopy:
		file.Status, file.From = "copied", visible(parsed.OldName)
	}
	showCR := mixesLineEndings(parsed.TextFragments)
	for _, fragment := range parsed.TextFragments {
		file.Added, file.Deleted = file.Added+fragment.LinesAdded, file.Deleted+fragment.LinesDeleted
		file.hunks = append(file.hunks, hunk{heading: visible(fragment.Header()), lines: readLines(fragment, showCR)})
	}
	file.Generated = hasGeneratedName(file.Path) || file.hasGeneratedHeader()
	return file
}

// Dir is the path up to and including its last slash.
func (f *File) Dir() string {
	dir, _ := path.Split(f.Path)
	return dir
}

// Name is the last part of the path.
func (f *File) Name() string { return path.Base(f.Path) }

// HTML lays out the hunks, for both the unified and the split view. It is empty if no text changed.
func (f *File) HTML() string {
	var out writer
	for _, hunk := range f.hunks {
		out.hunk(hunk)
	}
	return out.String()
}

func describeMode(file *gitdiff.File) string {
	if file.OldMode != 0 && file.NewMode != 0 && file.OldMode != file.NewMode {
		return fmt.Sprintf("mode %o → %o", file.OldMode, file.NewMode)
	}
	switch cmp.Or(file.NewMode, file.OldMode) {
	case os.FileMode(0o120000):
		return "symbolic link"
	case os.FileMode(0o160000):
		return "submodule"
	case os.FileMode(0o100755):
		return "executable"
	}
	return ""
}

func hasGeneratedName(file string) bool {
	patterns := []string{
		"*.lock", "*-lock.json", "*-lock.yaml", "*.lockfile", "npm-shrinkwrap.json", "go.sum", "go.work.sum", "Package.resolved",
		"*.min.js", "*.min.css", "*.js.map", "*.css.map", "*.pb.go", "*_pb2.py", "*.g.dart",
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file))
		return matched
	})
}

// hasGeneratedHeader ignores a marker that this very change puts on an existing file, which would fold the edit away.
func (f *File) hasGeneratedHeader() bool {
	const headerLines = 5
	if len(f.hunks) == 0 {
		return false
	}
	for _, l := range f.hunks[0].lines {
		if max(l.old, l.new) > headerLines {
			break
		}
		marked := strings.Contains(l.text, "@generated") ||
			strings.Contains(l.text, "DO NOT EDIT") && strings.Contains(strings.ToLower(l.text), "generated")
		if marked && (l.op == gitdiff.OpContext || f.Status == "added" || f.Status == "deleted") {
			return true
		}
	}
	return false
}
