package plan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/slug"
)

// maxNeighbourBytes bounds what the files beside a plan add to every prompt.
const maxNeighbourBytes = 128 << 10

// File is one file of a plan, named as messages should show it.
type File struct {
	Name string
	Data []byte
}

// Source is a plan as it lies on disk.
type Source struct {
	Path     string // absolute
	IsFolder bool
	Files    []File // exactly one, unless IsFolder
}

var dated = pattern(`^\d{4}-\d\d-\d\d[-_ ]*|^\d{3}[-_]`)

// Name is the stem of the plan's task ids: the file's name or, if every plan has that name, its folder's.
func (s Source) Name() string {
	own := filepath.Base(s.Path)
	if !s.IsFolder {
		own = stem(own)
	}
	generic := []string{"", "tasks", "task", "plan", "plans", "todo", "issues", "tickets", "prd", "spec", "specs", "docs", "doc", "readme", "implementation-plan"}
	for _, candidate := range []string{own, filepath.Base(filepath.Dir(s.Path))} {
		if short := slug.Of(dated().ReplaceAllString(candidate, "")); !slices.Contains(generic, short) {
			return short
		}
		if !s.namesItsFolder() {
			break
		}
	}
	if short := slug.Of(own); short != "" {
		return short
	}
	return "plan"
}

// namesItsFolder is false at the top of a repository, where the folder is the project and not the change.
func (s Source) namesItsFolder() bool {
	_, err := os.Lstat(filepath.Join(filepath.Dir(s.Path), ".git"))
	return err != nil
}

// Load reads a plan from an absolute path. A folder that holds a tasks.md stands for that file.
func Load(path string) (Source, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return Source{}, unreadable(err)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		data, err := readUpTo(path, MaxBytes)
		return Source{Path: path, Files: []File{{filepath.Base(path), data}}}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return Source{}, unreadable(err)
	}
	if at := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), "tasks.md") && !e.IsDir() }); at >= 0 {
		return Load(filepath.Join(path, entries[at].Name()))
	}
	source, left := Source{Path: path, IsFolder: true}, MaxBytes
	for _, entry := range entries {
		if !isMarkdown(entry) {
			continue
		}
		data, err := readUpTo(filepath.Join(path, entry.Name()), MaxBytes)
		if err != nil {
			return Source{}, err
		}
		if left -= len(data); left < 0 {
			return Source{}, tooLarge(path)
		}
		source.Files = append(source.Files, File{entry.Name(), data})
	}
	return source, nil
}

// isMarkdown leaves out links, which in a cloned repository could point at anything of the user's.
func isMarkdown(entry fs.DirEntry) bool {
	extension := strings.ToLower(filepath.Ext(entry.Name()))
	return entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") && (extension == ".md" || extension == ".markdown")
}

func unreadable(err error) error {
	if missing, is := errors.AsType[*fs.PathError](err); is && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no file or folder %s", missing.Path)
	}
	return fmt.Errorf("cannot read the plan: %w", err)
}

func readUpTo(path string, most int) ([]byte, error) {
	// Opening a pipe or a device could wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, Place{File: path}.errorf("this is not an ordinary file; save the plan in one")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(most)+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(data) > most {
		return nil, tooLarge(path)
	}
	return data, nil
}

// Neighbours quotes the specs that lie beside a plan, which may not be committed and so not in a worktree.
// It also says which files it took and which it had to leave out.
func (s Source) Neighbours() (text string, notes []string) {
	var quoted strings.Builder
	var taken []string
	dir := filepath.Dir(s.Path)
	for _, name := range s.neighbourNames() {
		data, err := readUpTo(filepath.Join(dir, name), maxNeighbourBytes-quoted.Len())
		if err != nil {
			notes = append(notes, fmt.Sprintf("%s is unreadable or would take the files beside the plan past %d KiB; agents see it only if it is committed", name, maxNeighbourBytes>>10))
			continue
		}
		content, err := decode(name, data)
		if err != nil {
			notes = append(notes, err.Error())
			continue
		}
		taken = append(taken, name)
		fmt.Fprintf(&quoted, "## %s, beside the plan\n\n%s\n\n", name, fenced("markdown", strings.TrimSpace(content)))
	}
	if len(taken) > 0 {
		notes = append(notes, "every task also gets "+strings.Join(taken, ", "))
	}
	return quoted.String(), notes
}

func (s Source) neighbourNames() (names []string) {
	dir := filepath.Dir(s.Path)
	known := []string{"proposal", "spec", "requirements", "prd", "design", "plan", "data-model", "research", "quickstart"}
	entries, _ := os.ReadDir(dir) // an unreadable folder has no neighbours to give
	// Beside any other file these are more likely to be other plans.
	isOneChange := s.IsFolder || strings.EqualFold(stem(s.Path), "tasks") || strings.EqualFold(stem(s.Path), "plan")
	for _, wanted := range known {
		for _, entry := range entries {
			isMentioned := func() bool { return strings.Contains(string(s.Files[0].Data), entry.Name()) }
			if isMarkdown(entry) && strings.EqualFold(stem(entry.Name()), wanted) && entry.Name() != filepath.Base(s.Path) && (isOneChange || isMentioned()) {
				names = append(names, entry.Name())
			}
		}
	}
	if !isOneChange || !s.namesItsFolder() {
		return names
	}
	for _, entry := range entries {
		if entry.IsDir() && (entry.Name() == "specs" || entry.Name() == "contracts") {
			_ = fs.WalkDir(os.DirFS(dir), entry.Name(), func(name string, found fs.DirEntry, err error) error {
				if err == nil && isMarkdown(found) && len(names) < 50 {
					names = append(names, name)
				}
				return nil
			})
		}
	}
	return names
}
