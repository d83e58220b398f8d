// Package diffview reads a unified diff and lays it out as HTML.
package diffview

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Diff is a whole patch file: one commit, a series of them, or changes with no commit.
type Diff struct {
	Commits []*Commit
	Files   []*File  // of all its commits
	Unshown []string // lines that report a change without giving it, such as "Only in docs: a.md"

	Added, Deleted int64
}

// Commit is a set of changes, with its message if the patch carries one.
type Commit struct {
	ID, Author, Subject, Body string
	Files                     []*File
}

// Parse reads git's and diff's unified formats, and the mail and log formats that wrap them.
func Parse(text string) (*Diff, error) {
	diff := &Diff{}
	for _, part := range diff.split(text) {
		files, preamble, err := gitdiff.Parse(strings.NewReader(part.text.String()))
		if err != nil {
			return nil, part.locate(err)
		}
		commit := &Commit{}
		// Text above a diff need not be a commit's header.
		if header, err := gitdiff.ParsePatchHeader(preamble); err == nil {
			commit.ID, commit.Subject, commit.Body = header.SHA, header.Title, header.Body
			if header.Author != nil {
				commit.Author = header.Author.Name
			}
		}
		for _, parsed := range files {
			file := newFile(parsed, len(diff.Files)+1)
			commit.Files, diff.Files = append(commit.Files, file), append(diff.Files, file)
			diff.Added, diff.Deleted = diff.Added+file.Added, diff.Deleted+file.Deleted
		}
		if len(files) > 0 || commit.Subject != "" {
			diff.Commits = append(diff.Commits, commit)
		}
	}
	return diff, nil
}

// part is the text of one commit.
type part struct {
	text  strings.Builder
	above int // lines of the file before it
}

// locate rewords the parser's error, which counts lines from the start of the part.
func (p *part) locate(err error) error {
	var line int
	if _, scanErr := fmt.Sscanf(err.Error(), "gitdiff: line %d:", &line); scanErr != nil {
		return err
	}
	_, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "gitdiff: "), ": ")
	return fmt.Errorf("line %d: %s", p.above+line, cause)
}

var commitStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(From|commit) [0-9a-f]{40}`) })

// split cuts a series into commits, and notes the changes that the parser would pass over in silence.
// No line of a hunk can be mistaken for one of these, as each starts with a sign or a space.
func (d *Diff) split(text string) []*part {
	parts := []*part{{}}
	var header gitHeader
	number, inBinary := 0, false
	for line := range strings.Lines(text) {
		switch line = header.mend(line); {
		case (line[0] == 'F' || line[0] == 'c') && commitStart().MatchString(line):
			parts, inBinary = append(parts, &part{above: number}), false
		case strings.HasPrefix(line, gitHeaderStart):
			inBinary = false
		case inBinary:
			line = "\n"
		case line == "GIT binary patch\n":
			// The data is never shown, and could inflate to gigabytes.
			line, inBinary = "Binary files differ\n", true
		case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "diff --combined "):
			d.Unshown = append(d.Unshown, "A merge's combined diff: "+strings.TrimSpace(line))
		case strings.HasPrefix(line, "Only in "), strings.HasPrefix(line, "Binary files ") && !header.open:
			d.Unshown = append(d.Unshown, strings.TrimSpace(line))
		}
		number++
		parts[len(parts)-1].text.WriteString(line)
	}
	return parts
}
