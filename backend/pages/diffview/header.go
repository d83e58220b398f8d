package diffview

import "strings"

const gitHeaderStart = "diff --git "

// gitHeader follows the lines between "diff --git" and a file's first hunk, and mends what the parser cannot read:
// a carriage return, and names written with --no-prefix.
type gitHeader struct {
	open, bare bool
	names      string
}

func (h *gitHeader) mend(line string) string {
	starts := strings.HasPrefix(line, gitHeaderStart)
	if h.open = starts || h.open && line[0] != '@'; !h.open {
		return line
	}
	line = strings.TrimRight(line, "\r\n")
	if starts {
		h.names = line[len(gitHeaderStart):]
	}
	from, moved := strings.CutPrefix(strings.Replace(line, "copy from ", "rename from ", 1), "rename from ")
	switch half := len(h.names) / 2; {
	case starts:
		if h.bare = half > 0 && h.names[:half] == h.names[half+1:]; h.bare {
			line = gitHeaderStart + withPrefix(h.names[:half]) + " " + withPrefix(h.names[:half])
		}
	case moved:
		h.bare = strings.HasPrefix(h.names, from+" ")
	case h.bare && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")) && line[4:] != "/dev/null":
		line = line[:4] + withPrefix(line[4:])
	}
	return line + "\n"
}

func withPrefix(name string) string {
	if quoted, found := strings.CutPrefix(name, `"`); found {
		return `"a/` + quoted
	}
	return "a/" + name
}
